mod uses;
