// The operands that make the stand-in misbehave. loader_test.cpp has the same list.
typedef enum logic [31:0] {
  Assert = 1000, Finish, Stop, Oscillate, Spin, Drop, Repeat, Mistag, Display, ShowUnreset
} fault_e;
