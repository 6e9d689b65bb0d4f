-- Every sound is a recipe. `\z` joins lines, so that each name stays one literal.
return {
  jump = "recipe:synth?wave=triangle&frequency=260&slide=560&decay=0.25&volume=0.35",
  dash = "recipe:synth?wave=noise&attack=0.04&decay=0.4&low_pass=2500&high_pass=500&volume=0.7",
  hit = "recipe:synth?wave=square&frequency=190&slide=45&decay=0.45&low_pass=1500&wave=noise&decay=0.15",
  clang = "recipe:synth?wave=sine&frequency=830&decay=0.6&volume=0.3&wave=square&frequency=1190&decay=0.3&volume=0.15",
  fall = "recipe:synth?wave=triangle&frequency=700&slide=90&seconds=0.8&release=0.3&vibrato=0.04&vibrato_rate=14",
  crack = "recipe:synth?wave=noise&low_pass=220&attack=1.5&seconds=2&release=0.5&volume=1",
  beep = "recipe:synth?wave=square&frequency=440&decay=0.5&low_pass=2000&volume=0.3",
  pickup = "recipe:synth?wave=sine&frequency=880&decay=0.2&volume=0.3\z
    &wave=sine&frequency=1320&delay=0.05&decay=0.35&volume=0.3",
  power = "recipe:synth?wave=saw&frequency=220&slide=1320&seconds=0.4&release=0.15&low_pass=3000&volume=0.3",
  score = "recipe:synth?wave=triangle&frequency=523&decay=0.4&volume=0.35\z
    &wave=triangle&frequency=659&delay=0.07&decay=0.4&volume=0.35\z
    &wave=triangle&frequency=1047&delay=0.14&decay=0.8&volume=0.35",
  fanfare = "recipe:synth?wave=saw&frequency=392&decay=0.5&low_pass=2500&volume=0.3\z
    &wave=saw&frequency=523&delay=0.15&decay=0.5&low_pass=2500&volume=0.3\z
    &wave=saw&frequency=659&delay=0.3&decay=0.5&low_pass=2500&volume=0.3\z
    &wave=saw&frequency=784&delay=0.45&decay=2.5&low_pass=2500&volume=0.3&vibrato=0.01\z
    &wave=triangle&frequency=262&delay=0.45&decay=2.5&volume=0.3",

  kick = "recipe:synth?wave=sine&frequency=130&slide=40&decay=0.3&volume=0.6",
  hat = "recipe:synth?wave=noise&high_pass=6000&decay=0.07&volume=0.2",
  bass = "recipe:synth?wave=saw&frequency=110&attack=0.005&decay=0.5&low_pass=450&volume=0.5",
  pluck = "recipe:synth?wave=triangle&frequency=440&attack=0.005&decay=0.6&volume=0.2",
}
