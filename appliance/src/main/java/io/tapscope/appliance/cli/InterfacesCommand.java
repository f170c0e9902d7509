package io.tapscope.appliance.cli;

import io.tapscope.appliance.report.TextReports;
import io.tapscope.capture.live.NetworkPort;
import java.io.IOException;
import java.util.List;

/** {@code tapscope interfaces}. */
final class InterfacesCommand implements Subcommand {
    @Override
    public String name() {
        return "interfaces";
    }

    @Override
    public String summary() {
        return "List the interfaces that can be captured";
    }

    @Override
    public String synopsis() {
        return "";
    }

    @Override
    public List<Flag> flags() {
        return List.of();
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        arguments.operands(0, 0);
        console.print(TextReports.interfaces(NetworkPort.all()));
        return ExitStatus.SUCCESS;
    }
}
