// Speed of arithmetic against arithmetic per byte, under the roofs that bandwidth and the pipes set.

function showRoofline(profile, launch, chooseLaunch) {
  const { hardware } = profile;
  const work = launch.roofline;
  const peak = hardware.peak_flops[work.precision] || hardware.peak_flops.fp32;
  const slowest = new Set(profile.kernels.map((kernel) => kernel.slowest));
  const others = profile.launches
    .filter((other) => slowest.has(other.id) && other.kernel !== launch.kernel)
    .filter((other) => other.roofline?.precision === work.precision)
    .map((other) => ({ other, point: rooflinePoint(other, "dram_bytes") ?? rooflinePoint(other, "l2_bytes") }))
    .filter(({ point }) => point);
  const dramPoint = rooflinePoint(launch, "dram_bytes");
  const l2Point = rooflinePoint(launch, "l2_bytes");
  const points = [dramPoint, l2Point, ...others.map(({ point }) => point)].filter(Boolean);
  const chart = rooflineChart(hardware, peak, work.precision, points);

  for (const { other, point } of others) {
    const dot = { cx: chart.x(point[0]), cy: chart.y(point[1]), r: 4.5, class: "point other" };
    chart.add(svg("circle", { ...dot, click: () => chooseLaunch(other) }, tooltip(other.name)));
  }
  if (l2Point) chart.dot(l2Point, "point second");
  if (dramPoint) chart.dot(dramPoint);

  const rateOf = (amount) => (1e6 * amount) / launch.time_us || 0;
  const usage = (name, amount, most, unit) => ({
    name,
    fraction: rateOf(amount) / most,
    figure: metric(rateOf(amount), unit),
  });
  const usages = [
    usage(work.precision, work.flops, peak, "FLOP/s"),
    usage("DRAM", work.dram_bytes, hardware.dram_bytes_per_second, "B/s"),
    hardware.l2_bytes_per_second ? usage("L2", work.l2_bytes, hardware.l2_bytes_per_second, "B/s") : null,
  ];
  const legend = html(
    "ul",
    { class: "legend" },
    dramPoint && html("li", { class: "at-dram" }, "per DRAM byte"),
    l2Point && html("li", { class: "at-l2" }, "per L2 byte"),
    others.length ? html("li", { class: "elsewhere" }, "other kernels") : null,
  );
  const remark = work.flops ? "" : " No FLOPs, so no dot.";
  show(
    "roofline",
    chart.element,
    legend,
    bars(usages.filter(Boolean)),
    caption(`Bars are shares of the peak.${remark}`),
  );
}

function rooflinePoint(launch, traffic) {
  const { flops, [traffic]: bytes } = launch.roofline;
  return flops && bytes && launch.time_us ? [flops / bytes, (1e6 * flops) / launch.time_us] : null;
}

function rooflineChart(hardware, peak, precision, points) {
  const dram = hardware.dram_bytes_per_second;
  const intensities = points.map(([intensity]) => intensity);
  const least = Math.min(0.05, ...intensities.map((value) => value / 2));
  const most = Math.max((20 * peak) / dram, ...intensities.map((value) => value * 2));
  const floor = Math.min(least * dram, ...points.map(([, speed]) => speed / 2));
  const chart = new Chart({
    width: byId("roofline").clientWidth,
    height: 176,
    description: "Roofline: operations each second against operations per byte",
    across: { scale: logScale(least, most), title: "operations per byte", write: (value) => metric(value) },
    up: { scale: logScale(floor, peak * 3), title: "FLOP/s", write: (value) => metric(value) },
  });
  const roofOf = (bandwidth) => [
    [least, Math.min(least * bandwidth, peak)],
    [peak / bandwidth, peak],
    [most, peak],
  ];
  if (hardware.l2_bytes_per_second) {
    const l2 = hardware.l2_bytes_per_second;
    chart.curve(roofOf(l2).slice(0, 2), "curve second");
    chart.add(label(chart.x(peak / l2 / 3) - 6, chart.y(peak / 3) - 3, "L2", "end", "haloed"));
  }
  chart.area(roofOf(dram));
  chart.curve(roofOf(dram));
  chart.add(label(chart.x(peak / dram / 2) + 6, chart.y(peak / 2) + 10, "DRAM"));
  chart.add(label(chart.right, chart.y(peak) - 5, `${precision} peak`, "end", "haloed"));
  return chart;
}
