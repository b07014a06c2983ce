// The frames that the browser holds, by key. frames.py describes the keys and the packs.
const MOST_CHARACTERS = 6e6;

const keyOf = ({ layout, sample, at }) => `${layout}/${sample}/${at}`;

class Store extends EventTarget {
  #frames = new Map(); // the least recently used comes first
  #opening = new Map(); // the backgrounds and the first picture, which never make room
  #characters = 0;

  has(key) {
    return this.#frames.has(key) || this.#opening.has(key);
  }

  get(key) {
    const frame = this.#frames.get(key);
    if (frame) this.#put(key, frame);
    return frame ?? this.#opening.get(key);
  }

  async open(pack) {
    this.#opening = new Map(await unpack(pack));
    this.dispatchEvent(new Event("change"));
  }

  // `outdated` says that this pack replaces every frame that came before.
  async add(pack, outdated = false) {
    const frames = await unpack(pack);
    if (outdated) {
      for (const key of this.#frames.keys()) this.#drop(key);
      for (const key of this.#opening.keys()) if (key.includes("/")) this.#opening.delete(key);
    }
    for (const [key, frame] of frames) this.#put(key, frame);
    this.dispatchEvent(new Event("change"));
    for (const key of this.#frames.keys()) {
      if (this.#characters <= MOST_CHARACTERS || this.#frames.size === 1) break;
      this.#drop(key);
    }
  }

  #put(key, frame) {
    this.#drop(key);
    this.#frames.set(key, frame);
    this.#characters += frame.characters;
  }

  #drop(key) {
    this.#characters -= this.#frames.get(key)?.characters ?? 0;
    this.#frames.delete(key);
  }
}

// Not through a Response, whose every step would wait its turn behind the reader's key presses.
async function gunzip(bytes) {
  const { readable, writable } = new DecompressionStream("gzip");
  const [writer, reader, decoder] = [writable.getWriter(), readable.getReader(), new TextDecoder()];
  writer.write(bytes);
  writer.close();
  let text = "";
  for (let part; !(part = await reader.read()).done; ) text += decoder.decode(part.value);
  return text;
}

async function unpack(pack) {
  const text = await gunzip(pack); // ASCII, so no letter is split between two parts
  const { elements, frames } = JSON.parse(text);
  const characters = text.length / Object.keys(frames).length;
  const address = (used) =>
    `data:image/svg+xml,${encodeURIComponent(used.map((i) => elements[i]).join("<"))}`;
  return Object.entries(frames).map(([key, [used, caption, error]]) => [
    key,
    { address: () => address(used), caption, error, characters },
  ]);
}
