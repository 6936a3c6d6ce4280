mod depth;
mod imports;
mod uses;
