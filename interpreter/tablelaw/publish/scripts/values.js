// A sheet is a flat set of texts by field name, whether it was typed, scanned or kept on the
// phone. It is checked here against the types and ranges of the rules.

const RULES = JSON.parse(document.querySelector("#rules").textContent);
const OWN_ENTRY = "*";
const NOBODY = "nobody";
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

// With no prototype, a field called `constructor` is a field like any other.
const texts = (...sets) => Object.assign(Object.create(null), ...sets);
const fitsInMemory = (number) => BigInt.asIntN(64, number) === number;
const cleaned = (text) => text.replace(UNPRINTABLE, " ").trim();
const columnsOf = (field) =>
  RULES.catalogues[field.catalogue].columns.map((it) => ({
    ...it,
    name: `${field.name}.${it.name}`,
  }));

// The fields, and the columns of each entry that is spelt out.
function withColumns(fields, values) {
  return fields.flatMap((field) =>
    field.catalogue && values[field.name] === OWN_ENTRY
      ? [field, ...withColumns(columnsOf(field), values)]
      : [field],
  );
}

// A message for each field that is wrong. The rules may leave a value that nobody could type.
function problemsIn(fields, values, leftByRules = {}) {
  const problems = new Map();
  for (const field of withColumns(fields, values)) {
    const text = values[field.name] ?? "";
    const isNumber = field.kind === "whole" && text === leftByRules[field.name];
    const problem = !isNumber && problemWith(field, text);
    if (problem) problems.set(field.name, `${field.label} ${problem}.`);
  }
  return problems;
}

function problemWith(field, text) {
  if (text === "") return field.required ? "is needed" : "";
  if (field.kind === "whole" || field.kind === "decimal") return problemWithNumber(field, text);
  const isAllowed = !field.choices || field.choices.includes(text);
  return isAllowed || (field.catalogue && text === OWN_ENTRY)
    ? ""
    : `cannot be “${text.slice(0, 40)}”`;
}

function problemWithNumber(field, text) {
  const fraction = fractionIn(text);
  if (!fraction) return "must be a number";
  const [top, bottom] = fraction;
  if (field.kind === "whole" && bottom !== 1n) return "must be a whole number";
  const value = Number(top) / Number(bottom);
  const least = field.least ?? -RULES.limits.number;
  const most = field.most ?? RULES.limits.number;
  if (value < least) return `must be at least ${least}`;
  if (value > most) return `can be at most ${most}`;
  return fraction.every(fitsInMemory) ? "" : "has too many digits";
}

// Its top and bottom in lowest terms, or null. Many phones offer a comma for the point.
function fractionIn(text) {
  const found = /^([+-]?)(?=[.,]?\d)(\d{0,30})(?:[.,](\d{0,30}))?$/.exec(text.replace("−", "-"));
  if (!found) return null;
  const [, sign, whole, decimals = ""] = found;
  let [top, bottom] = [BigInt(`${sign}0${whole}${decimals}`), 10n ** BigInt(decimals.length)];
  for (const factor of [2n, 5n]) {
    while (top % factor === 0n && bottom % factor === 0n)
      [top, bottom] = [top / factor, bottom / factor];
  }
  return [top, bottom];
}

const CHARACTER_FIELDS = [...RULES.sheet, ...RULES.state];
const PASSING_CONDITIONS = RULES.state.filter((it) => it.isCondition && !it.lasts).map((it) => it.name);
const valuesOf = (character) => texts(character.sheet, character.carried);
const problemsOf = (character) =>
  problemsIn(CHARACTER_FIELDS, valuesOf(character), character.leftByRules);
