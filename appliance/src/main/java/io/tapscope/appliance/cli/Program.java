package io.tapscope.appliance.cli;

import java.util.List;

/**
 * A set of commands under one name.
 *
 * @param example what follows the name on a typical command line
 */
public record Program(String name, String about, String example, List<Subcommand> commands) {}
