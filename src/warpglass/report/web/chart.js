// Scales, axes and the frame that the charts share.

// A scale has `fraction(value)`, from 0 to 1 along its axis, and `ticks(count)`.
function linearScale(from, to) {
  const length = to - from || 1;
  return {
    fraction: (value) => (value - from) / length,
    ticks(count) {
      const step = roundStep(length / count);
      const first = Math.ceil(from / step);
      return upTo(Math.floor(to / step + 1e-9) - first + 1).map((index) => (first + index) * step);
    },
  };
}

// From zero, with ticks at multiples of a power of two, as warps, threads and bytes come.
function binaryScale(to) {
  return {
    fraction: (value) => value / (to || 1),
    ticks(count) {
      const step = 2 ** Math.max(Math.ceil(Math.log2(to / count)), 0);
      return upTo(Math.floor(to / step) + 1).map((index) => index * step);
    },
  };
}

function logScale(from, to) {
  const [low, high] = [Math.log10(from), Math.log10(to)];
  return {
    fraction: (value) => (Math.log10(value) - low) / (high - low),
    ticks(count) {
      const powers = linearScale(low, high).ticks(Math.min(count, high - low));
      return powers.map((power) => 10 ** power);
    },
  };
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((multiple) => power * multiple >= least * (1 - 1e-9));
}

function picture(width, height, description, ...children) {
  return svg("svg", { width, height, role: "img", "aria-label": description }, children);
}

function label(x, y, text, anchor = "start", style = null) {
  return svg("text", { x, y, "text-anchor": anchor, class: style }, text);
}

function rule(x1, y1, x2, y2, style) {
  return svg("line", { x1, y1, x2, y2, class: style });
}

function tooltip(text) {
  return svg("title", {}, text);
}

// Grid lines from `top` to `bottom`, labelled underneath with as many decimals as the zoom needs.
function timeAxis(from, to, left, right, top, bottom) {
  const scale = linearScale(from, to);
  const ticks = scale.ticks(Math.max((right - left) / 90, 2));
  const unit = timeUnit(to);
  const step = ticks.length > 1 ? ticks[1] - ticks[0] : unit.size;
  const decimals = clamp(Math.ceil(-Math.log10(step / unit.size)), 0, 9);
  return ticks.map((tick) => {
    const x = left + scale.fraction(tick) * (right - left);
    const text = tick ? `${number(tick / unit.size, decimals)} ${unit.name}` : "0";
    return [rule(x, top, x, bottom, "gridline"), label(x, bottom + 14, text, x > right - 24 ? "end" : "middle")];
  });
}

// Each axis has a scale, a title, and a function that writes a tick.
class Chart {
  constructor({ width, height, description, across, up }) {
    Object.assign(this, { across, up, left: 44, right: width - 20, top: 22, bottom: height - 34 });
    this.element = picture(width, height, description);
    for (const tick of up.scale.ticks((this.bottom - this.top) / 28)) {
      const y = this.y(tick);
      this.add(rule(this.left, y, this.right, y, "gridline"), label(this.left - 6, y + 4, up.write(tick), "end"));
    }
    for (const tick of across.scale.ticks(Math.max((this.right - this.left) / 44, 2))) {
      const x = this.x(tick);
      this.add(rule(x, this.bottom, x, this.bottom + 4, "gridline"));
      this.add(label(x, this.bottom + 15, across.write(tick), "middle"));
    }
    this.add(label(0, 10, up.title), label((this.left + this.right) / 2, height - 3, across.title, "middle"));
  }

  x(value) {
    return this.left + clamp(this.across.scale.fraction(value), 0, 1) * (this.right - this.left);
  }

  y(value) {
    return this.bottom - clamp(this.up.scale.fraction(value), 0, 1) * (this.bottom - this.top);
  }

  add(...children) {
    filled(this.element, {}, children);
  }

  curve(points, style = "curve") {
    this.add(svg("polyline", { points: this.pixels(points), class: style }));
  }

  area(points) {
    if (points.length === 0) return;
    const floor = `${this.x(points.at(-1)[0])},${this.bottom} ${this.x(points[0][0])},${this.bottom}`;
    this.add(svg("polygon", { points: `${this.pixels(points)} ${floor}`, class: "area" }));
  }

  pixels(points) {
    return points.map(([x, y]) => `${this.x(x)},${this.y(y)}`).join(" ");
  }

  dot([across, up], style = "point") {
    this.add(svg("circle", { cx: this.x(across), cy: this.y(up), r: 5.5, class: style }));
  }

  // A dot with a name beside it, on the side that has more room.
  mark([across, up], name) {
    const [x, y] = [this.x(across), this.y(up)];
    const isLeft = x < (this.left + this.right) / 2;
    const nameY = y < this.top + 18 ? y + 18 : y - 9;
    this.dot([across, up]);
    this.add(label(isLeft ? x + 7 : x - 7, nameY, name, isLeft ? "start" : "end", "strong haloed"));
  }
}
