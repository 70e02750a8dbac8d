#![no_main]
cookscope_fuzz::target!(memreport);
