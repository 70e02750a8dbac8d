#![no_main]
cookscope_fuzz::target!(stated_length);
