// The mask checker. The question stands in the page's address, so that an answer can be linked to.
"use strict";

{
  const {attrs, cells, curStateAllowedIn, rules} = qpkitTable;
  const form = document.getElementById("checker");
  const answer = document.getElementById("answer");
  const boxes = [...form.querySelectorAll("[type=checkbox]")];
  const EXAMPLE = {type: "RC", from: "INIT", to: "RTR",
    mask: "IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_TIMEOUT"};
  const NAMED = Object.values(attrs).reduce((all, {bit}) => all | bit, 0);

  const hex = bits => "0x" + (bits >>> 0).toString(16);
  const names = bits => Object.keys(attrs).filter(name => bits & attrs[name].bit);
  const inC = bits => [...names(bits).map(name => "IBV_QP_" + name), ...bits & ~NAMED ? [hex(bits & ~NAMED)] : []].join(" | ") || "0";

  function judge(cell, from, mask) {
    const allowed = cell.required | cell.optional | attrs.STATE.bit;
    const untimely = curStateAllowedIn.includes(from) ? 0 : mask & attrs.CUR_STATE.bit;
    const missing = cell.required & ~mask;
    const forbidden = mask & ~allowed & ~untimely;
    const ok = cell.valid && !(missing | forbidden | untimely);
    const mended = ok ? mask : mask & ~forbidden & ~untimely | cell.required | attrs.STATE.bit;
    return {ok, missing, forbidden, untimely, mended};
  }

  const link = (href, text, className = "") => element("a", {href, className}, text);
  const cite = id => [rules[id].says, " ", link("rules.html#" + id, id, "id"), " ",
    element("span", {className: "pill " + rules[id].level}, rules[id].level)];
  const section = (heading, ...content) => element("section", {}, element("h4", {}, heading), ...content);
  const small = (tag, ...content) => element(tag, {className: "small"}, ...content);
  const chips = bits => element("p", {className: "chips"},
    ...names(bits).map(name => link("attributes.html#IBV_QP_" + name, name, "id")),
    bits & ~NAMED ? element("span", {className: "id"}, hex(bits & ~NAMED)) : "");
  const objection = (heading, bits, rule) => bits ? section(heading, chips(bits), small("p", ...cite(rule))) : "";
  const code = (heading, bits) => section(heading, addCopyButton(element("pre", {}, element("code", {id: "works"}, inC(bits)))));

  function noTransition(cell, from) {
    const way = cell.route.length ? section("The shortest way", element("p", {className: "id"},
      [from, ...cell.route].join(" → ").replace("→ SQE", "→ (a send error) → SQE"))) : "";
    return [section("No mask makes this transition", small("p", ...cite("transition.invalid"))), way];
  }

  function wrongMask(verdict) {
    return [
      objection("Missing", verdict.missing, "transition.required"),
      objection("Not allowed", verdict.forbidden, "transition.forbidden"),
      objection("Not allowed yet", verdict.untimely, "transition.cur-state"),
      code("This would work", verdict.mended),
      element("button", {type: "button", id: "mend", onclick: () => setMask(verdict.mended)}, `Use it (${hex(verdict.mended)})`),
    ];
  }

  function legalMask(mask) {
    const values = names(mask).flatMap(name => attrs[name].values);
    return [code("The mask", mask), values.length ? section("Still EINVAL? The values have to satisfy", small("ul",
      ...values.map(({subject, rule}) => element("li", {}, element("code", {}, subject), ". ", ...cite(rule))))) : ""];
  }

  function explain(cell, {type, from, to}, mask) {
    const verdict = judge(cell, from, mask);
    const qualifiers = cell.qualifiers.filter(({bits}) => bits === 0 || bits & verdict.mended);
    answer.dataset.verdict = verdict.ok ? "ok" : "refused";
    answer.replaceChildren(
      element("h2", {}, `${verdict.ok ? "Legal" : "Refused"}: ${type} ${from} → ${to} `, element("code", {className: "quiet"}, hex(mask))),
      ...verdict.ok ? legalMask(mask) : cell.valid ? wrongMask(verdict) : noTransition(cell, from),
      mask & attrs.STATE.bit || from === to ? "" : section("Note",
        small("p", `Without IBV_QP_STATE, ibv_modify_qp ignores qp_state and is judged as ${from} → ${from}.`)),
      qualifiers.length ? section("Devices differ", small("ul", ...qualifiers.map(({rule}) => element("li", {}, ...cite(rule))))) : "",
      element("p", {className: "step"}, link(cell.href, cell.valid ? "This transition, with its C" : `All of ${type}'s transitions`)));
  }

  function show() {
    const question = Object.fromEntries(new FormData(form));
    const cell = cells[`${question.type} ${question.from} ${question.to}`];
    for (const box of boxes) {
      const bit = attrs[box.value].bit;
      const required = cell.valid && bit & (cell.required | attrs.STATE.bit);
      box.parentElement.className = required ? "required" : bit & cell.optional ? "optional" : "";
    }
    let mask = 0;
    try {
      mask = parseMask(question.mask);
      explain(cell, question, mask);
    } catch (error) {
      answer.dataset.verdict = "unread";
      answer.replaceChildren(element("h2", {}, "The mask cannot be read"), element("p", {}, error.message));
    }
    boxes.forEach(box => box.checked = mask & attrs[box.value].bit);
  }

  function setMask(bits) {
    form.mask.value = inC(bits);
    show();
    remember();
  }

  function remember() {
    history.replaceState(null, "", "#" + new URLSearchParams(new FormData(form)));
  }

  function recall() {
    const asked = {...EXAMPLE, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1)))};
    const known = Object.hasOwn(cells, `${asked.type} ${asked.from} ${asked.to}`);
    Object.keys(EXAMPLE).forEach(name => form.elements[name].value = (known ? asked : EXAMPLE)[name]);
    show();
  }

  form.oninput = event => boxes.includes(event.target)
    ? setMask(boxes.filter(box => box.checked).reduce((bits, box) => bits | attrs[box.value].bit, 0))
    : show();
  form.onchange = remember;
  addEventListener("hashchange", () => location.hash.includes("=") && recall());
  // Where the answer is below the form, the list would push it off the screen.
  document.getElementById("ticks").open = matchMedia("(min-width: 68rem)").matches;
  recall();
}
