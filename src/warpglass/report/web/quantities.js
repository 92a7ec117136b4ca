// Numbers, and how they are written.

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function upTo(count) {
  return Array.from({ length: count }, (_, index) => index);
}

function greatest(values) {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Making a formatter is slow, and a page writes thousands of numbers.
const numberFormats = upTo(10).map((decimals) => new Intl.NumberFormat("en-US", { maximumFractionDigits: decimals }));
const threeFigures = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

function number(value, decimals = 1) {
  return value === null ? "–" : numberFormats[decimals].format(value);
}

function counted(value, word) {
  return `${number(value)} ${word}${value === 1 ? "" : "s"}`;
}

function percent(fraction) {
  return fraction > 0 && fraction < 0.005 ? "<1%" : `${Math.round(100 * (fraction || 0))}%`;
}

function timeUnit(microseconds) {
  if (microseconds >= 999500) return { name: "s", size: 1e6 };
  return microseconds >= 999.5 ? { name: "ms", size: 1e3 } : { name: "µs", size: 1 };
}

function duration(microseconds) {
  const unit = timeUnit(microseconds);
  return `${threeFigures.format(microseconds / unit.size)} ${unit.name}`;
}

function withPrefix(value, unit, base, prefixes) {
  const power = clamp(Math.floor(Math.log(value) / Math.log(base) + 1e-9), 0, prefixes.length - 1);
  return `${threeFigures.format(value / base ** power)} ${prefixes[power]}${unit}`;
}

function metric(value, unit = "") {
  return withPrefix(value, unit, 1000, ["", "k", "M", "G", "T", "P"]).trim();
}

function size(bytes) {
  return withPrefix(bytes, "B", 1024, ["", "Ki", "Mi", "Gi", "Ti"]);
}

function shortened(text, length) {
  return text.length <= length ? text : `${text.slice(0, Math.max(length - 1, 0))}…`;
}

function fileAndLine(place) {
  return place.file ? `${place.file.split("/").pop()}:${place.line}` : "";
}
