#![no_main]
cookscope_fuzz::target!(ue4_chunks);
