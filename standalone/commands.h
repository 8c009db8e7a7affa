/// The commands. Each gets the words after its name, and returns the exit status.
#ifndef TACET_COMMANDS_H
#define TACET_COMMANDS_H

int command_file(int argc, const char** argv);
int command_live(int argc, const char** argv);
int command_devices(int argc, const char** argv);
int command_mic(int argc, const char** argv);
int command_learn(int argc, const char** argv);
int command_train(int argc, const char** argv);
int command_eval(int argc, const char** argv);
int command_sweep_pruning(int argc, const char** argv);
int command_sweep_faults(int argc, const char** argv);
int command_demo(int argc, const char** argv);

#endif
