#![no_main]
cookscope_fuzz::target!(cook_metadata);
