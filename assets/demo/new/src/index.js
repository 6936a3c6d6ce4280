const factors = require("./units");
const format = require("./format");

/**
 * Converts a length from one unit to another.
 * Throws if either unit is unknown.
 */
function convert(value, from, to) {
  const source = factors[from];
  const target = factors[to];
  if (!source || !target) {
    throw new Error(`unknown unit: ${source ? to : from}`);
  }
  return (value * source) / target;
}

function parse(text) {
  const parts = text.trim().split(" ");
  const value = parseFloat(parts[0]);
  return { value: value, unit: parts[1] };
}

module.exports = { convert, parse, format };
