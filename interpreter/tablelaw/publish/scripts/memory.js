// The memory of the compiled rules: from texts to its numbers, and back.
//
// Every value is held here as a top and a bottom. Words, sides and entries are small numbers, and a
// character is the address of their record.

const AT = RULES.memory;
const WORDS = new Map(Object.entries(RULES.words));
const SPELLINGS = new Map([...WORDS].map(([word, code]) => [code, word]));
const WHOLE = { kind: "whole" };
const SMALL = { kind: "word" };
const CHARACTER = { kind: "character" };
const PAGE_BYTES = 65536;

const held = (number) => [BigInt(number), 1n];
const addressOf = (who) => (who < 0 ? -1 : AT.characters + who * AT.characterBytes);
const characterAt = (address) => (address < 0 ? -1 : (address - AT.characters) / AT.characterBytes);

// What stops a fight, in words for the players.
class Fault extends Error {}

class Memory {
  // Clears whatever an earlier fight left.
  constructor(memory, fight) {
    Object.assign(this, { memory, sides: fight.sides, free: AT.free });
    this.names = fight.characters.map((it) => it.name);
    this.clear(AT.options, AT.saved);
    this.catalogues = new Map(
      Object.entries(RULES.catalogues).map(([name, it]) => [
        name,
        { ...it, address: 0, count: 0, room: 0, labels: [] },
      ]),
    );
    for (const catalogue of this.catalogues.values()) {
      for (const row of catalogue.rows)
        this.#addRow(
          catalogue,
          row.map((cell) => cell.map(BigInt)),
        );
    }
  }

  clear(from, to) {
    new Uint8Array(this.memory.buffer).fill(0, from, to);
  }

  write(address, { kind }, [top, bottom]) {
    const view = new DataView(this.memory.buffer);
    if (![top, bottom].every(fitsInMemory)) throw new Fault("A number has too many digits.");
    if (kind === "decimal") view.setBigInt64(address + 8, bottom, true);
    if (kind === "decimal" || kind === "whole") view.setBigInt64(address, top, true);
    else view.setInt32(address, Number(top), true);
  }

  read(address, { kind }) {
    const view = new DataView(this.memory.buffer);
    if (kind !== "decimal" && kind !== "whole") return view.getInt32(address, true);
    const top = Number(view.getBigInt64(address, true));
    return kind === "whole" ? top : top / Number(view.getBigInt64(address + 8, true));
  }

  byteAt(address) {
    return new Uint8Array(this.memory.buffer)[address];
  }

  // A field that has no text is left to its default, which the module works out where it can.
  writeFields(record, fields, values) {
    for (const field of fields) {
      const isGiven = field.name in values;
      if (field.offset === null || (!isGiven && field.givenOffset !== null)) continue;
      const value = isGiven ? this.valueIn(field, values) : field.default.map(BigInt);
      this.write(record + field.offset, field, value);
      if (field.givenOffset !== null) this.write(record + field.givenOffset, SMALL, held(1));
    }
  }

  valueIn(field, values) {
    const text = values[field.name];
    if (!field.catalogue || text !== OWN_ENTRY) return this.valueCalled(text, field);
    const cells = columnsOf(field).map((column) =>
      column.name in values ? this.valueIn(column, values) : column.default.map(BigInt),
    );
    const catalogue = this.catalogues.get(field.catalogue);
    const row = this.#addRow(catalogue, cells);
    catalogue.labels[row] = values[`${field.name}.name`];
    return held(row);
  }

  // The name of someone who is not in this fight means nobody.
  valueCalled(text, { kind, catalogue }) {
    switch (kind) {
      case "whole":
      case "decimal":
        return fractionIn(text);
      case "yes_no":
        return held(text === "yes");
      case "word":
        return held(WORDS.get(text));
      case "side":
        return held(this.sides.indexOf(text));
      case "character":
        return held(addressOf(this.names.indexOf(text)));
      default:
        return held(this.catalogues.get(catalogue).rowNames.indexOf(text));
    }
  }

  // As the log shows it.
  text(address, type) {
    const value = this.read(address, type);
    switch (type.kind) {
      case "whole":
        return String(value);
      case "decimal":
        return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
      case "yes_no":
        return value ? "yes" : "no";
      case "word":
        return SPELLINGS.get(value);
      case "side":
        return this.sides[value] ?? NOBODY;
      case "character":
        return this.names[characterAt(value)] ?? NOBODY;
      case "entry": {
        const { rowNames, labels } = this.catalogues.get(type.catalogue);
        return rowNames[value] ?? labels[value] ?? `own ${type.catalogue}`;
      }
      default:
        return this.#wordsIn(type, value).join(", ") || "none";
    }
  }

  // As a sheet holds it.
  valuesAt(record, field) {
    const text = this.text(record + field.offset, field);
    if (!field.catalogue || field.choices.includes(text)) return { [field.name]: text };
    const row = this.#row(field, this.read(record + field.offset, field));
    return Object.assign(
      { [field.name]: OWN_ENTRY },
      ...columnsOf(field).map((it) => this.valuesAt(row, it)),
    );
  }

  #wordsIn(list, number) {
    const { columns } = this.catalogues.get(list.catalogue);
    return columns
      .filter((it) => this.read(this.#row(list, number) + it.offset, it))
      .map((it) => it.name);
  }

  #row(type, number) {
    const { address, rowBytes } = this.catalogues.get(type.catalogue);
    return address + number * rowBytes;
  }

  #addRow(catalogue, cells) {
    const { columns, rowBytes, count } = catalogue;
    if (count === catalogue.room) this.#makeRoom(catalogue);
    columns.forEach((column, index) =>
      this.write(catalogue.address + count * rowBytes + column.offset, column, cells[index]),
    );
    return catalogue.count++;
  }

  #makeRoom(catalogue) {
    const { address, count, rowBytes, offset } = catalogue;
    Object.assign(catalogue, { address: this.free, room: 2 * count + 16 });
    this.free += catalogue.room * rowBytes;
    const lacking = this.free - this.memory.buffer.byteLength;
    if (lacking > 0) this.memory.grow(Math.ceil(lacking / PAGE_BYTES));
    new Uint8Array(this.memory.buffer).copyWithin(
      catalogue.address,
      address,
      address + count * rowBytes,
    );
    if (offset !== null) this.write(AT.fight + offset, SMALL, held(catalogue.address));
  }
}
