#version 100
#pragma parameter GAIN "Gain" 1.0 0.0 2.0 0.1
#ifdef VERTEX
#endif
