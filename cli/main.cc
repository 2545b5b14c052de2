#include "cli/command.h"

int main(int argc, char** argv) { return usher::RunCommandLine(argc, argv); }
