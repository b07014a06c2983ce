// The player's host in a notebook: ipywidgets are the controls, and the kernel draws the frames.
const RUN_AGAIN = "Run this cell again. If your Binder session has ended, open its link anew.";
const STOPPED = `The kernel has stopped or restarted. ${RUN_AGAIN}`;
const SILENT = `The kernel has not answered. If a cell is running, wait for it. Otherwise: ${RUN_AGAIN}`;
const IN_VIEW_MS = 500;
const RENEW_MS = 250;
const RETRY_MS = 2000;

// What all views of one widget share.
class Link {
  store = new Store();
  views = 0;
  isStopped = false;
  #seen = null; // the serial number of the last frame, from which the kernel knows what is under way
  #heard = 0;
  #asked = new Set();
  #askedAt = 0;

  constructor(model) {
    this.model = model;
    let unpacked = this.store.open(model.get("opening"));
    model.on("msg:custom", ({ serial, outdates }, [pack]) => {
      unpacked = unpacked.then(async () => {
        await this.store.add(pack, outdates);
        [this.#seen, this.#heard, this.isStopped] = [serial, performance.now(), false];
      });
    });
  }

  ask(wanted, ahead, layout) {
    // Each message costs both sides time, so in a drag the list is renewed only now and then.
    const isFresh = performance.now() - this.#askedAt < RENEW_MS;
    if (!wanted && isFresh && this.#asked.has(ahead[0])) return;
    [this.#asked, this.#askedAt] = [new Set(ahead), performance.now()];
    // After a silence nothing is under way, and a frame that was lost must be drawn again.
    const seen = performance.now() - this.#heard < RETRY_MS ? this.#seen : null;
    this.tell(() => this.model.send({ wanted, ahead, layout, seen }));
  }

  set(model, name, value) {
    if (model.get(name) === value) return;
    model.set(name, value);
    this.tell(() => model.save_changes());
  }

  // Talking to a dead kernel throws.
  tell(message) {
    try {
      message();
    } catch {
      this.isStopped = true;
    }
  }
}

async function render(link, model, el) {
  const description = model.get("description");
  const inputs = await Promise.all(model.get("inputs").map((id) => model.widget_manager.get_model(id)));
  const traits = description.controls.map((control) => control.synced);
  const player = new Player(el, description, link.store, {
    read: () => ({
      at: inputs.map((input, i) => Number(input.get(traits[i]))),
      sample: model.get("sample"),
    }),
    write({ at, sample }) {
      inputs.forEach((input, i) => link.set(input, traits[i], traits[i] === "value" ? at[i] > 0 : at[i]));
      link.set(model, "sample", sample);
    },
    ask: (...request) => link.ask(...request),
    work: (key) => link.tell(() => model.send({ work: key })),
    nextSample: (sample) => sample + 1,
    trouble: (isLate) => (link.isStopped ? STOPPED : isLate ? SILENT : ""),
  });

  // A control must finish announcing its change before the player may set it back.
  const moved = () => queueMicrotask(() => player.moved());
  inputs.forEach((input, i) => input.on(`change:${traits[i]}`, moved));
  model.on("change:sample", moved);
  for (const event of ["comm_live_update", "comm:close"])
    model.on(event, () => {
      link.isStopped = event === "comm:close" || !inputs[0]?.comm_live;
      player.remark();
    });

  // The controls can be found once the view is on the page. A reader who stops here may move them.
  let bar, pause;
  const sightings = new IntersectionObserver((seen) => {
    clearTimeout(pause);
    if (!seen.at(-1).isIntersecting) return;
    if (!bar && (bar = el.closest(".knnlab-explorer")?.querySelector(".knnlab-controls"))) {
      player.watch(bar);
      // ipywidgets lets a readout be typed over, and then ignores what it says.
      for (const readout of bar.querySelectorAll(".widget-readout")) readout.contentEditable = false;
    }
    pause = setTimeout(() => player.lookAround(), IN_VIEW_MS);
  }, { rootMargin: "150px" });
  sightings.observe(el);

  // The notebook's shortcuts would take the arrows from a slider, and Enter from a button.
  const claimKey = ({ target, key, shiftKey, ctrlKey, metaKey, altKey }) => {
    const isOurs = /^(Arrow|Enter)/.test(key) && !(shiftKey || ctrlKey || metaKey || altKey);
    if (el.closest(".knnlab-explorer")?.contains(target))
      target.toggleAttribute("data-lm-suppress-shortcuts", isOurs);
  };
  addEventListener("keydown", claimKey, true);

  link.set(model, "views", ++link.views);
  return () => {
    player.close();
    sightings.disconnect();
    removeEventListener("keydown", claimKey, true);
    clearTimeout(pause);
    inputs.forEach((input, i) => input.off(`change:${traits[i]}`, moved));
    link.set(model, "views", --link.views);
  };
}

export default () => {
  let link;
  return {
    initialize({ model }) {
      link = new Link(model);
    },
    render: ({ model, el }) => render(link, model, el),
  };
};
