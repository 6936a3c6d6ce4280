module.exports = function format(length, digits) {
  const rounded = length.value.toFixed(digits);
  const suffix = length.unit;
  return rounded + " " + suffix;
};
