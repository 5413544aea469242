// The compiled rules, playing one fight. They tell a host what is said, and ask it what is not.

const HOST_METHODS = ["say", "ask", "side", "calling", "returned"];
const TACTICS = new Map(RULES.tactics.byName);

class Machine {
  static async load() {
    const packed = Uint8Array.from(atob(RULES.module), (letter) => letter.charCodeAt(0));
    const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const loaded = new Machine();
    const host = Object.fromEntries(
      HOST_METHODS.map((name) => [name, (...values) => loaded.host[name](...values)]),
    );
    host.fault = (number) => {
      throw new Fault(RULES.faults[number]);
    };
    const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer(), {
      host,
    });
    return Object.assign(loaded, { exports: instance.exports });
  }

  start(fight, host) {
    const memory = new Memory(this.exports.memory, fight);
    Object.assign(this, { host, memory });
    memory.writeFields(AT.fight, RULES.settings, texts(RULES.settingsInForce));
    memory.writeFields(AT.fight, RULES.scene, texts(fight.scene));
    memory.write(AT.fight + AT.winner, SMALL, held(-1));
    fight.characters.forEach(({ name, side, values }, who) => {
      const builtIn = [
        [AT.side, SMALL, side],
        [AT.listPosition, WHOLE, who + 1],
        [AT.group, WHOLE, firstOfGroup(who, fight.characters) + 1],
      ];
      for (const [offset, type, value] of builtIn) {
        if (offset !== null) memory.write(addressOf(who) + offset, type, held(value));
      }
      memory.writeFields(addressOf(who), CHARACTER_FIELDS, texts(values));
      memory.writeFields(addressOf(who), RULES.tactics.fields, texts(TACTICS.get(name)));
    });
    this.exports.prepare(fight.characters.length, fight.sides.length);
  }

  get ending() {
    return RULES.endings[this.memory.read(AT.fight + AT.ending, SMALL)];
  }

  get winner() {
    return this.memory.text(AT.fight + AT.winner, { kind: "side" });
  }

  // One of the formulas that were compiled in for the screen, by its number.
  value(formula, type, who = -1, target = -1) {
    this.exports.value(formula, addressOf(who), addressOf(target));
    return this.slot(0, type);
  }

  // The module passes values in a row of slots, and takes a reply in another.
  slot(index, type) {
    return this.memory.read(AT.slots + index * AT.slotBytes, type);
  }

  slotText(index, type) {
    return this.memory.text(AT.slots + index * AT.slotBytes, type);
  }

  filledIn(template, firstSlot = 0) {
    return template.map((it) => (it.kind ? this.slotText(firstSlot++, it) : it)).join("");
  }

  reply(...typedValues) {
    typedValues.forEach(([type, value], index) =>
      this.memory.write(AT.reply + index * AT.slotBytes, type, value),
    );
    return AT.reply;
  }
}

// Names that differ only in their last number are one group, as an encounter's `count` makes.
function firstOfGroup(who, characters) {
  const stem = ({ name, side }) => `${side} ${name.replace(/ \d+$/, " ")}`;
  return characters.findIndex((it) => stem(it) === stem(characters[who]));
}
