mod imports;
mod uses;
