// Boxes for the fields of a sheet, a scene or an action. Each writes straight into `values`.

class Form {
  // `beneath` holds what an empty box stands for, where that is not the rules' own default.
  constructor(values, names, { beneath = {}, changed = () => {} } = {}) {
    Object.assign(this, { values, names, beneath: texts(beneath), changed });
    this.boxes = new Map();
  }

  fields(fields) {
    return fields.filter((field) => !field.hidden).map((field) => this.field(field));
  }

  field(field) {
    if (field.kind === "list") return this.#wordList(field);
    const control = this.#control(field);
    const problem = element("small", { class: "problem" });
    const columns = box("columns");
    const showColumns = () => {
      const isOwn = field.catalogue && this.values[field.name] === OWN_ENTRY;
      columns.replaceChildren(...present([isOwn && this.fields(columnsOf(field))]));
    };
    control.oninput = () => {
      this.#set(
        field,
        control.type === "checkbox" ? (control.checked ? "yes" : "no") : control.value,
      );
      showColumns();
      problem.textContent = "";
      control.setAttribute("aria-invalid", false);
    };
    showColumns();
    this.boxes.set(field.name, { control, problem });
    const about = field.about && element("small", {}, field.about);
    return [element("label", { class: "field" }, field.label, control, problem, about), columns];
  }

  // Shows each problem at its box. Those that have no box here are given back.
  mark(problems) {
    for (const [name, { control, problem }] of this.boxes) {
      problem.textContent = problems.get(name) ?? "";
      control.setAttribute("aria-invalid", problems.has(name));
    }
    document.querySelector("[aria-invalid=true]")?.scrollIntoView({ block: "center" });
    return new Map([...problems].filter(([name]) => !this.boxes.has(name)));
  }

  #set(field, text) {
    if (cleaned(text)) this.values[field.name] = cleaned(text);
    else delete this.values[field.name];
    this.changed();
  }

  #control(field) {
    const { name, kind } = field;
    const value = this.values[name] ?? "";
    const usual = this.beneath[name] ?? field.usual;
    if (kind === "yes_no" && usual !== null && !problemWith(field, value)) {
      return element("input", { name, type: "checkbox", checked: (value || usual) === "yes" });
    }
    if (field.choices || kind === "side" || kind === "character")
      return this.#choice(field, value, usual);
    // The number pad of many phones has no minus sign.
    const pad = kind === "whole" ? "numeric" : "decimal";
    const inputmode = field.least !== null && field.least >= 0 && kind !== "name" ? pad : undefined;
    const placeholder = usual ?? (field.required ? "needed" : "worked out");
    return element("input", { name, value, placeholder, inputmode, autocomplete: "off" });
  }

  #choice(field, value, usual) {
    const offered = field.choices
      ? field.choices.map((it) => [it, spoken(it)])
      : [NOBODY, ...this.names[field.kind]].map((it) => [it, it]);
    if (field.catalogue) offered.push([OWN_ENTRY, "another…"]);
    if (usual === null) offered.unshift(["", field.required ? "pick one" : "as usual"]);
    const chosen = value || (usual ?? "");
    if (!offered.some(([it]) => it === chosen)) offered.push([chosen, chosen.slice(0, 40)]);
    return dropDown(offered, chosen, { name: field.name });
  }

  #wordList(field) {
    const isGiven = field.name in this.values;
    for (const word of isGiven ? [] : field.usualWords)
      this.beneath[`${field.name}.${word}`] = "yes";
    const words = box("columns", this.fields(columnsOf(field)));
    words.oninput = () => {
      for (const it of words.querySelectorAll("input:checked")) this.values[it.name] = "yes";
      this.#set(field, OWN_ENTRY);
    };
    return [paragraph("", field.label, field.about && element("small", {}, field.about)), words];
  }
}

const namesOnThePhone = () => ({
  side: sideNames(),
  character: kept.characters.map((it) => it.name),
});
