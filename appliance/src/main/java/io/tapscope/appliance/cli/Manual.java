package io.tapscope.appliance.cli;

/** The man page, made from the commands' own descriptions. */
final class Manual {
    private Manual() {}

    static String page() {
        StringBuilder page = new StringBuilder("""
                .TH TAPSCOPE 1
                .SH NAME
                tapscope \\- answer SQL questions about packets
                .SH SYNOPSIS
                .B tapscope
                .I COMMAND
                .RI [ OPTIONS ]
                .SH DESCRIPTION
                Tapscope runs queries in GSQL over capture files and live interfaces, once or as a server.
                Rows go to standard output, and all else to standard error.
                .SH COMMANDS
                """);
        for (Subcommand command : CommandLine.COMMANDS) {
            page.append(".SS " + command.name() + "\n" + line(command.summary() + ".") + ".PP\n")
                    .append(line("tapscope " + command.name() + " " + command.synopsis()));
            command.flags()
                    .forEach(flag -> page.append(".TP\n.B " + line(flag.usage().strip()) + line(flag.description())));
        }
        return page + """
                .PP
                Every command takes \\-\\-help, and \\-\\-debug for a stack trace with an error.
                .SH EXIT STATUS
                0 for success, 2 for a wrong query or command line, 3 if rows miss packets, and 1 for anything else.
                .SH SEE ALSO
                .I /usr/share/doc/tapscope
                has the language and the rest of the manual.
                """;
    }

    private static String line(String text) {
        return "\\&" + text.replace("\\", "\\e").replace("-", "\\-") + "\n";
    }
}
