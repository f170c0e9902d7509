package io.tapscope.appliance.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.control.ReadyQueries;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.Queries;
import io.tapscope.rts.Query;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The queries and parameters on a command line. */
final class QueryArguments {
    static final Flag EXECUTE = new Flag("e", "execute", "GSQL", "The query, instead of query files");
    static final Flag PARAM = new Flag(null, "param", "NAME=VALUE", "A parameter's value; may be repeated");
    static final String SYNOPSIS = "(-e GSQL | QUERY.gsql... | NAME...) [OPTIONS]";

    private final List<Script> scripts = new ArrayList<>();
    private final Map<String, String> parameters;

    QueryArguments(Arguments arguments) throws IOException {
        this(arguments, arguments.operands());
    }

    QueryArguments(Arguments arguments, List<String> operands) throws IOException {
        for (String operand : operands) {
            String ready = new File(operand).isFile() ? null : ReadyQueries.text(operand);
            if (ready == null && operand.matches("[\\w-]+") && !new File(operand).exists()) {
                throw new UsageException(operand + ": no such query file" + ReadyQueries.remedy(operand));
            }
            scripts.add(ready == null ? read(operand, "query") : new Script(ready, operand, operand));
        }
        arguments.values(EXECUTE).forEach(text -> scripts.add(Script.of(text)));
        if (scripts.isEmpty()) {
            throw new UsageException("no query; give one with -e \"SELECT ...\", or name a .gsql file");
        }
        parameters = Arguments.assignments(arguments.values(PARAM), "--param");
    }

    List<Script> scripts() {
        return scripts;
    }

    Map<String, String> parameters() {
        return parameters;
    }

    List<Query> addTo(Queries queries) {
        return queries.add(scripts, parameters);
    }

    /** The {@code kind} of file is for messages. */
    static Script read(String name, String kind) throws IOException {
        if (name.toLowerCase(Locale.ROOT).matches("(?s).*select\\s.*") && !new File(name).exists()) {
            throw new UsageException("this looks like a query, not a file; put -e before it");
        }
        Path file = Path.of(name);
        if (Files.notExists(file) || Files.isDirectory(file)) {
            throw new UsageException(name + ": no such " + kind + " file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(QueryLimits.MAX_TEXT_BYTES + 1);
            if (bytes.length > QueryLimits.MAX_TEXT_BYTES) {
                throw new UsageException(
                        name + " is over 1 MiB, the limit for a " + kind + " file; a capture goes after its own -r");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return new Script(text, name, file.getFileName().toString().replaceFirst("\\.[^.]*$", ""));
        } catch (CharacterCodingException notText) {
            throw new UsageException(
                    name + " is not UTF-8 text; save a " + kind + " as UTF-8, and put a capture after its own -r");
        }
    }
}
