// Every sound is made here, from noise and plain tones.

let context;

function envelope(source, at, length, volume) {
  const gain = new GainNode(context);
  gain.gain.setValueAtTime(volume, at);
  gain.gain.exponentialRampToValueAtTime(0.001, at + length);
  source.connect(gain).connect(context.destination);
}

function tone(delay, pitch, length, type = "triangle") {
  const at = context.currentTime + delay;
  const oscillator = new OscillatorNode(context, { type, frequency: pitch });
  envelope(oscillator, at, length, type === "triangle" ? 0.2 : 0.07);
  oscillator.start(at);
  oscillator.stop(at + length);
}

function knock(delay, pitch, volume) {
  const at = context.currentTime + delay;
  const buffer = context.createBuffer(1, context.sampleRate / 20, context.sampleRate);
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => 2 * Math.random() - 1), 0);
  const noise = new AudioBufferSourceNode(context, { buffer });
  envelope(noise.connect(new BiquadFilterNode(context, { type: "bandpass", frequency: pitch, Q: 4 })), at, 0.05, volume);
  noise.start(at);
}

const SOUNDS = {
  roll() {
    for (let bounce = 0; bounce < 11; bounce++) {
      knock(0.04 * bounce + 0.03 * Math.random(), 1500 + 1800 * Math.random(), 1.2 - 0.08 * bounce);
    }
  },
  move: () => knock(0, 700, 1.2),
  challenge: () => [233, 165].forEach((pitch, note) => tone(0.14 * note, pitch, 0.35, "sawtooth")),
  flower: () => tone(0, 784, 0.25),
  win: () => [392, 494, 587, 784].forEach((pitch, note) => tone(0.11 * note, pitch, 0.4)),
};

export function playSound(name) {
  // A browser allows no sound until the person has pressed something.
  if (navigator.userActivation?.hasBeenActive === false) return;
  context ??= new AudioContext();
  SOUNDS[name]();
}
