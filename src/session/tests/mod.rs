mod editing;
mod model;
mod page;
mod play;
mod stored;
mod thinking;
mod types;
