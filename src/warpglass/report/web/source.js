// A kernel's source, shaded by cost. Long stretches without cost are folded.

const LINES_ABOVE = 3;
const LINES_BELOW = 2;
const SHORTEST_FOLD = 5;
const LONGEST_LINE = 400;

const KEYWORDS =
  "auto bool break case char class const constexpr continue def do double elif else extern float for if inline int " +
  "long return short sizeof static struct switch template typename unsigned using void volatile while";
const TOKEN_STYLES = {
  comment: String.raw`//.*|/\*.*?(?:\*/|$)|^\s*# .*`,
  literal: String.raw`"(?:[^"\\]|\\.)*"|\b\d[\w.]*`,
  builtin: String.raw`\b(?:__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize|atomic[A-Z]\w*)\b`,
  keyword: String.raw`^\s*#\w+|\b(?:${KEYWORDS.replaceAll(" ", "|")})\b`,
};
const TOKENS = new RegExp(
  Object.entries(TOKEN_STYLES)
    .map(([name, pattern]) => `(?<${name}>${pattern})`)
    .join("|"),
  "g",
);

function highlighted(text) {
  const pieces = [];
  let done = 0;
  for (const match of text.matchAll(TOKENS)) {
    const style = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    pieces.push(text.slice(done, match.index), html("span", { class: style }, match[0]));
    done = match.index + match[0].length;
  }
  return [pieces, text.slice(done)];
}

class SourceView {
  constructor(sources, choose) {
    this.sources = new Map(Object.entries(sources));
    this.choose = choose;
    this.buttons = new Map();
    chooseWithArrows(byId("source"), "button.source-line");
  }

  draw(launch, lines) {
    this.launchTime = launch.time_us;
    this.greatestTime = greatest(lines.map((line) => line.time_us));
    this.buttons.clear();
    const timeOf = (inFile) => inFile.reduce((sum, line) => sum + line.time_us, 0);
    const files = [...grouped(lines, (line) => line.file)].sort(([, a], [, b]) => timeOf(b) - timeOf(a));
    show(
      "source",
      files.map(([file, inFile]) => this.listing(file, inFile)),
    );
    byId("source").scrollTop = 0;
  }

  mark(chosen) {
    for (const [line, button] of this.buttons) {
      filled(button, { "aria-current": line === chosen, tabindex: line === chosen ? 0 : -1 }, []);
      if (line === chosen) reveal(byId("source"), button);
    }
  }

  listing(file, lines) {
    const text = this.sources.get(file) ?? [];
    const costly = [...lines].sort((a, b) => a.line - b.line);
    const rows = [];
    let next = 1;
    for (const line of costly) {
      rows.push(this.stretch(text, next, line.line - 1, next === 1 ? 0 : LINES_BELOW, LINES_ABOVE));
      rows.push(this.costlyRow(text, line));
      next = line.line + 1;
    }
    rows.push(this.stretch(text, next, text.length, LINES_BELOW, 0));

    let name = file.split("/").pop();
    if (!file) name = "Code without line information (build with -lineinfo)";
    else if (text.length === 0) name += " (could not be read)";
    return [html("h3", { class: "file", title: file }, name), html("div", { class: "listing" }, rows)];
  }

  // The lines from `first` to `last`, all but a few at each end folded behind a button.
  stretch(text, first, last, keptFirst, keptLast) {
    const rows = (from, to) => {
      const lines = text.slice(from - 1, Math.max(to, 0));
      return lines.map((source, index) => html("div", { class: "source-line" }, cells(from + index, "", source)));
    };
    const [from, to] = [first + keptFirst, Math.min(last, text.length) - keptLast];
    if (to - from + 1 < SHORTEST_FOLD) return rows(first, last);
    const unfold = (event) => {
      const unfolded = html("div", { tabindex: -1 }, rows(from, to));
      event.currentTarget.replaceWith(unfolded);
      unfolded.focus({ preventScroll: true });
    };
    const fold = html(
      "button",
      { type: "button", class: "plain gap", click: unfold },
      `… ${number(to - from + 1)} lines`,
    );
    return [rows(first, from - 1), fold, rows(to + 1, last)];
  }

  costlyRow(text, line) {
    // The square root keeps cheap lines visible beside one that dominates.
    const heat = Math.sqrt(line.time_us / this.greatestTime) || 0;
    const button = html(
      "button",
      {
        type: "button",
        class: "plain source-line",
        style: `--heat: ${heat.toFixed(3)}`,
        click: () => this.choose(line),
      },
      cells(line.line || "", line.time_us ? percent(line.time_us / this.launchTime) : "·", text[line.line - 1] ?? ""),
    );
    this.buttons.set(line, button);
    return button;
  }
}

function cells(lineNumber, share, source) {
  return [
    html("span", { class: "number" }, lineNumber),
    html("span", { class: "share" }, share),
    html("code", {}, highlighted(shortened(source, LONGEST_LINE))),
  ];
}
