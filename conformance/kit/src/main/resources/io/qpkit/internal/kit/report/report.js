'use strict';
// Everything from the data goes in as text nodes, never as markup.
const { cases, rules, lines } = JSON.parse(document.getElementById('data').textContent);
const [search, narrowed, count, list, detail] =
  ['search', 'narrowed', 'count', 'list', 'detail'].map(id => document.getElementById(id));
const WORST_FIRST = ['failed', 'warned', 'known', 'passed', 'skipped'];
const PAGE = 200;

const text = indexes => indexes.map(index => lines[index]).join('\n');

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function button(className, action, ...children) {
  const made = element('button', className, ...children);
  made.addEventListener('click', action);
  return made;
}

const word = outcome => element('span', 'word ' + outcome, outcome);

function ruleEntry(shown, index) {
  const rule = rules[index];
  const findings = shown.findings.filter(finding => finding.rule === index);
  const took = shown.choices.filter(choice => choice.rule === index).map(choice => choice.took);
  const steps = findings.length ? findings.map(finding => finding.text) : [shown.scenario].filter(Boolean);
  const entry = element('details', '',
    element('summary', '', findings.length ? word(findings[0].outcome) : element('span', 'word passed', 'kept'),
      element('code', '', rule.id), element('span', 'quiet', ` (${rule.level})`), took.length ? ': ' + took.join(', ') : ''),
    element('p', '', rule.says),
    element('p', 'quiet', 'Source: ' + rule.source),
    ...steps.map(indexes => element('pre', '', text(indexes))));
  entry.open = findings.some(finding => finding === shown.findings[0] || finding.outcome === 'failed');
  return entry;
}

function showCase(shown, row) {
  list.querySelector('[aria-pressed]')?.removeAttribute('aria-pressed');
  row.setAttribute('aria-pressed', 'true');
  const order = new Set([...shown.findings.map(finding => finding.rule), ...shown.rules]);
  const entries = [...order].map(index => ruleEntry(shown, index));
  detail.replaceChildren(element('h3', '', word(shown.outcome), element('code', '', shown.id)), element('p', '', shown.title),
    ...(shown.unjudged ?? []).map(index => element('p', 'quiet', lines[index])),
    ...('skipped' in shown ? [element('p', 'quiet', lines[shown.skipped])] : entries));
  detail.scrollTop = 0;
}

function appendRows(matching, from) {
  for (const each of matching.slice(from, from + PAGE)) {
    const row = button(each.outcome, () => showCase(each, row), word(each.outcome), element('code', '', each.id));
    list.append(row);
  }
  if (matching.length > from + PAGE) {
    const more = button('quiet', () => { more.remove(); appendRows(matching, from + PAGE); },
      `Show more (${matching.length - from - PAGE} left)`);
    list.append(more);
  }
}

// The pressed button, if any, says by its data attributes which cases it stands for.
let pressed = null;

function isUnder(each, { square, outcome, rule, choice }) {
  if (square) return each.square === square;
  if (choice) return each.choices.some(made => rules[made.rule].id === rule && made.took === choice);
  if (rule) return each.findings.some(finding => rules[finding.rule].id === rule && finding.outcome === outcome);
  return each.outcome === outcome;
}

function refresh() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = cases.filter(each =>
    (!pressed || isUnder(each, pressed.dataset)) && words.every(typed => each.searchable.includes(typed)));
  count.textContent = `${matching.length} of ${cases.length} cases`;
  narrowed.hidden = !pressed;
  narrowed.textContent = pressed ? pressed.dataset.label + ' \u00d7' : '';
  list.replaceChildren();
  list.scrollTop = 0;
  detail.replaceChildren(element('p', 'quiet', matching.length ? 'Pick a case to see its rules and steps.' : 'No case matches.'));
  appendRows(matching, 0);
  if (matching[0]?.findings.length) showCase(matching[0], list.firstChild);
}

function narrow(to) {
  pressed?.removeAttribute('aria-pressed');
  pressed = to;
  pressed?.setAttribute('aria-pressed', 'true');
  search.value = '';
  refresh();
}

for (const each of cases) {
  each.searchable = [each.id, each.title, each.outcome, ...each.rules.map(index => rules[index].id)].join(' ').toLowerCase();
}
cases.sort((left, right) => WORST_FIRST.indexOf(left.outcome) - WORST_FIRST.indexOf(right.outcome));
for (const each of document.querySelectorAll('button[data-label]')) {
  each.addEventListener('click', () => {
    narrow(each);
    document.getElementById('cases').scrollIntoView({ block: 'nearest' });
  });
}
narrowed.addEventListener('click', () => narrow(null));
search.addEventListener('input', refresh);
refresh();
