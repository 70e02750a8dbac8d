#![no_main]
cookscope_fuzz::target!(pak_rules);
