package io.tapscope.codegen.analyze;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.plan.Plan;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads {@code dir/name} from {@code dir/name.gsql} in the library, as a view. Its parameters become the reader's. */
final class LibraryQueries implements Streams {
    private final Definitions reader;
    private final Map<String, Statement> statements = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private String path = "";

    LibraryQueries(Definitions reader) {
        this.reader = reader;
    }

    /** The file's query of that name or, if none has it, its last. */
    Plan load(String name, Span span) {
        path = name + ".gsql";
        byte[] bytes =
                QueryException.at(span, () -> reader.surroundings().library().read(path));
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notText) {
            throw new QueryException(span, path + " is not UTF-8 text; save it as UTF-8");
        }
        List<Statement> all = ScriptParser.parse(new Script(text, path, null));
        for (Statement statement : all) {
            Statement.Option own = statement.option("query_name");
            if (own != null) {
                statements.put(own.value(), statement);
            }
        }
        return plan(statements.getOrDefault(name.substring(name.lastIndexOf('/') + 1), all.getLast()), span);
    }

    @Override
    public @Nullable Plan find(String name, Span span) {
        Statement statement = statements.get(name);
        // Within its own definition, a query's name still means the built-in stream.
        return statement == null
                        || (reader.isInside(keyOf(statement))
                                && (PacketStream.named(name) != null
                                        || reader.surroundings().extensions().protocol(name) != null))
                ? null
                : plan(statement, span);
    }

    @Override
    public List<String> names() {
        return List.copyOf(statements.keySet());
    }

    private Plan plan(Statement statement, Span span) {
        return reader.inside(
                keyOf(statement), statement, span, definitions -> QueryAnalyzer.planOf(statement, this, definitions));
    }

    private String keyOf(Statement statement) {
        return path + ":" + statement.span().start();
    }
}
