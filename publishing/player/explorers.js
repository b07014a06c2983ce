// The player's host on the site and the slides: plain inputs, and the files that frames.py drew.
const PACKS_AHEAD = 5;
const WORKED = "!";
const FAILED = "This picture could not be loaded. Check your connection, and move a control again.";

const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
window.knnlabPack = (base64) => document.currentScript.deliver(bytes(base64));

// Where the explorer's button has been pressed, the frame is the one drawn after its work.
class WorkedStore extends Store {
  #worked = new Set();
  #setting = (key) => key.replace(/^\w+/, "");
  #key = (key) => (this.#worked.has(this.#setting(key)) ? key + WORKED : key);

  has(key) {
    return super.has(this.#key(key));
  }

  get(key) {
    return super.get(this.#key(key));
  }

  work(key) {
    this.#worked.add(this.#setting(key));
    this.dispatchEvent(new Event("change"));
  }
}

// A label with a slider, a tick box or a menu.
// Back and reload must not restore it behind the player's back.
function labelledInput({ label, texts, slider }) {
  const isSwitch = `${texts}` === "no,yes";
  const input =
    slider ? element("input", { type: "range", max: texts.length - 1 })
    : isSwitch ? element("input", { type: "checkbox" })
    : element("select", {}, ...texts.map((text, i) => new Option(text, i)));
  const readout = element("output", { ariaHidden: true });
  Object.assign(input, { autocomplete: "off", ariaLabel: label });
  return {
    label: element("label", {}, element("span", {}, label), input, ...(slider ? [readout] : [])),
    read: () => Number(isSwitch ? input.checked : input.value),
    write(stop) {
      Object.assign(input, { value: stop }, isSwitch && { checked: stop > 0 });
      readout.value = texts[stop];
      if (slider) input.ariaValueText = texts[stop];
    },
  };
}

function play(root) {
  const description = JSON.parse(root.dataset.description);
  const inputs = description.controls.map(labelledInput);
  const bar = element("div", { className: "knnlab-inputs" }, ...inputs.map((input) => input.label));
  const [stage, store, loading] = [element("div"), new WorkedStore(), new Set()];
  let [sample, hasFailed] = [0, false];

  function load(file) {
    if (loading.has(file)) return;
    loading.add(file);
    const script = element("script", { src: `${root.dataset.folder}/${file}.js` });
    const settle = (failed) => {
      script.remove();
      loading.delete(file);
      hasFailed = failed;
      if (failed) player.remark();
    };
    script.deliver = (pack) => store.add(pack).then(() => settle(false));
    script.onerror = () => settle(true);
    document.head.append(script);
  }
  const fileOf = (key) => key.split(/[/,]/).filter((_, i) => i !== 2 + description.along).join("-");

  const host = {
    read: () => ({ at: inputs.map((input) => input.read()), sample }),
    write(place) {
      inputs.forEach((input, i) => input.write(place.at[i]));
      sample = place.sample;
    },
    ask(wanted, ahead) {
      if (wanted) load(fileOf(wanted));
      for (const file of [...new Set(ahead.map(fileOf))].slice(0, PACKS_AHEAD))
        if (loading.size < PACKS_AHEAD) load(file);
    },
    work(key) {
      store.work(key);
      if (!store.has(key)) load(fileOf(key));
    },
    nextSample: (old) => (old + 1) % description.samples,
    trouble: () => (hasFailed ? FAILED : ""),
  };

  host.write({ at: description.start, sample });
  root.append(bar, stage);
  const player = new Player(stage, description, store, host);
  player.watch(bar);
  store.open(bytes(description.opening));
  bar.addEventListener("input", () => {
    host.write(host.read());
    player.moved();
  });
}

addEventListener("DOMContentLoaded", () => document.querySelectorAll(".knnlab-frames").forEach(play));
