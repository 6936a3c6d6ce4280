// Harmless. It is here so that the demo has a finding to show.
console.log("Thank you for installing tiny-units.");
