#![no_main]
cookscope_fuzz::target!(source_code);
