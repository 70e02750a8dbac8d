#![no_main]
cookscope_fuzz::target!(edited_file);
