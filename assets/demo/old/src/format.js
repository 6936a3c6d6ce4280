module.exports = function format(length, digits) {
  var rounded = length.value.toFixed(digits);
  var suffix = length.unit;
  return rounded + " " + suffix;
};
