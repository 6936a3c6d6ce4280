var factors = require("./factors");
var format = require("./format");

/**
 * Converts a length from one unit to another.
 * Throws if either unit is unknown.
 */
function convert(value, from, to) {
  var source = factors[from];
  var target = factors[to];
  if (!source || !target) {
    throw new Error("unknown unit");
  }
  return (value * source) / target;
}

function parse(text) {
  var parts = text.trim().split(" ");
  var value = parseInt(parts[0], 10);
  return { value: value, unit: parts[1] };
}

module.exports = { convert, parse, format };
