#![no_main]
cookscope_fuzz::target!(key_file);
