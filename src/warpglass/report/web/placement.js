// Blocks laid on multiprocessors over time. Waves show as columns, and a tail as a ragged end.

function showPlacement(hardware, launch, detail) {
  const runs = detail.placement.map(([sm, slot, first, blocks, start, end]) => ({
    sm,
    slot,
    first,
    blocks,
    start,
    end,
  }));
  const blockCount = launch.grid.reduce((product, length) => product * length);
  const busy = Math.min(blockCount, hardware.multiprocessors);
  const drawn = [...new Set(runs.map((run) => run.sm))].sort((a, b) => a - b);
  // Idle multiprocessors are the point of the picture for a small grid, so they get their empty rows.
  const isWhole = drawn.length >= busy;
  const shown = isWhole ? upTo(hardware.multiprocessors) : drawn;

  const facts = [`${counted(blockCount, "block")} in ${number(detail.waves, 2)} waves`];
  if (busy < hardware.multiprocessors)
    facts.push(`${hardware.multiprocessors - busy} of ${hardware.multiprocessors} multiprocessors idle`);
  if (!isWhole) facts.push(`${shown.length} of ${hardware.multiprocessors} multiprocessors shown`);
  show("placement-summary", facts.join("; "));

  const [left, right] = [48, byId("placement").clientWidth];
  const slots = greatest(runs.map((run) => run.slot)) + 1;
  const rowHeight = clamp(Math.floor(300 / shown.length), 3, 44);
  const slotHeight = (rowHeight - (rowHeight > 12 ? 4 : 1)) / slots;
  const bottom = shown.length * rowHeight;
  const end = greatest(runs.map((run) => run.end)) || launch.time_us || 1;
  const xOf = (time) => left + (time / end) * (right - left);

  const rows = shown.map((sm, row) => [
    svg("rect", { x: left, y: row * rowHeight, width: right - left, height: slots * slotHeight, class: "track" }),
    row % Math.ceil(24 / rowHeight) === 0
      ? label(0, row * rowHeight + Math.max(rowHeight / 2 + 2, 9), `SM ${sm}`)
      : null,
  ]);
  const boxes = runs.map((run) => {
    const which =
      run.blocks > 1 ? `${number(run.blocks)} blocks, from block ${number(run.first)}` : `block ${number(run.first)}`;
    const box = {
      x: xOf(run.start),
      y: shown.indexOf(run.sm) * rowHeight + run.slot * slotHeight,
      width: Math.max(xOf(run.end) - xOf(run.start) - 1, 1),
      height: slotHeight > 3 ? slotHeight - 0.7 : slotHeight,
      class: "blocks",
      style: `--progress: ${Math.round(100 * Math.min(run.first / blockCount, 1))}%`,
    };
    return svg("rect", box, tooltip(`${which}\nSM ${run.sm}, ${duration(run.start)} to ${duration(run.end)}`));
  });
  const axis = timeAxis(0, end, left, right, bottom - 4, bottom + 2);
  show(
    "placement",
    picture(right, bottom + 20, `Blocks on multiprocessors over time: ${facts.join("; ")}`, rows, axis, boxes),
    caption(
      "Each multiprocessor has a row for every block that it holds at once; the gap at the start is launch overhead. Colour runs from the grid's first block to its last.",
    ),
  );
}
