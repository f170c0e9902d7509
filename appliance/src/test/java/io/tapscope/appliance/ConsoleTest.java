package io.tapscope.appliance;

import static io.tapscope.appliance.ConsolePage.CELLS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Messages;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The web console in Chromium. No test may raise an error in the page, or make it ask another origin. */
@Timeout(90)
class ConsoleTest {
    private static final String WORDS = "PARAM { port ushort = 53; } SELECT tb, UDP_data, count(*) AS n FROM UDP"
            + " WHERE destPort = $port GROUP BY time/60 AS tb, UDP_data";
    private static final String INPUT = ".ace_text-input";

    private static ConsolePage page;

    @TempDir
    Path state;

    private WebServer web;

    @BeforeAll
    static void openBrowser() throws Exception {
        page = new ConsolePage();
    }

    @AfterAll
    static void closeBrowser() {
        if (page != null) {
            page.close();
        }
    }

    @BeforeEach
    void serve() throws Exception {
        web = new WebServer(state, HttpClient.newBuilder());
    }

    @AfterEach
    void check(TestInfo test) throws Exception {
        try (var _ = web) {
            page.photograph(test.getTestMethod().orElseThrow().getName());
            page.browser.evaluate("sessionStorage.clear(); return true");
            page.browser.driver().get("about:blank");
            List<String> requests = page.requests();
            assertThat(page.errors()).isEmpty();
            assertThat(requests).isNotEmpty().allMatch(url -> url.startsWith("http://localhost:" + web.port + "/"));
        }
    }

    @Test
    void theEditorCompletesMarksAMistakeInPlaceAndStartsAReadyQuery() throws Exception {
        page.browser.signIn(web.port, "new", web.token("token"));
        page.browser
                .find(INPUT)
                .sendKeys("SELECT time,\nlenn FROM DNS WHERE qna", Keys.chord(Keys.CONTROL, Keys.SPACE));
        page.expect(".ace_autocomplete .ace_line", "^qname");
        page.browser.find(INPUT).sendKeys(Keys.ENTER, " IS NULL");
        page.expect(".editor .ace_line", "lenn FROM DNS WHERE qname IS NULL$");
        page.expect(".writing .notice", "^Line 2, column 1: unknown column 'lenn'");
        page.expect(".mistaken", "^2$");
        assertThat(page.browser.evaluate(
                        "const box = (selector) => document.querySelector(selector).getBoundingClientRect();"
                                + " const [mark, word] = [box('.mistake'), box('.ace_line_group + * .ace_identifier')];"
                                + " return Math.abs(mark.left - word.left) + Math.abs(mark.right - word.right) < 3"))
                .isEqualTo(true);
        assertThat(page.count(".ready li"))
                .isEqualTo(web.get("/ready-queries").getAsJsonArray().size());
        page.click("top-talkers");
        page.fill("[name=parameters]", "seconds=5");
        page.expect(".explanation", "Plan of top_talkers.*low-level top_talkers#1: partial aggregate");
        assertThat(page.count(".mistake")).isZero();
        page.click("Start");
        page.expect(".empty", "No rows yet.*each window of 5 s");
        web.send(1, 53, "abc");
        page.click("Peek at the open window");
        page.expect(CELLS, "\\|10.0.0.1\\|60\\|1$");
    }

    @Test
    void rowsAndChartsAreLiveAndSettingsChangeInPlace() throws Exception {
        submit("q", "DEFINE { sink prometheus; } " + WORDS);
        page.browser.signIn(web.port, "queries/q", web.token("token"));
        page.fill("[name=port]", "70000", Keys.ENTER);
        page.expect(".parameters .notice", "from 0 to 65535");
        page.fill("[name=port]", "80", Keys.ENTER);
        page.expect(".parameters", "In force");
        page.fill("[name=memory]", "48", Keys.ENTER);
        page.expect(".budget", "In force");
        assertThat(web.call("GET", "/queries", "")).contains("\"port\":\"80\"", "\"memory_limit_bytes\":50331648");
        web.send(1, 53, "old port");
        web.send(2, 80, "first");
        web.send(61, 80, "second");
        web.send(62, 80, "second");
        page.expect(CELLS, ":00\\|first\\|1$");
        page.expect(".legend bdi", "^first$");
        Object drawn = page.browser.evaluate("return document.querySelector('canvas').toDataURL()");
        closeWindowsBefore(121);
        page.expect(CELLS, ":00\\|second\\|2$");
        page.expect(".legend li", "second2\\|first–$");
        Await.until(() -> !drawn.equals(page.browser.evaluate("return document.querySelector('canvas').toDataURL()")));
        page.expect(".sinks", "prometheus.*At row 2 · 0 behind · 0 lost");
        page.click("Drop");
        page.click("Drop q");
        page.expect("main", "No queries are running");
        assertThat(web.get("/queries").getAsJsonArray()).isEmpty();
    }

    @Test
    void hostileNamesStayText() throws Exception {
        List<String> names = List.of(
                "<img src=x onerror=window['hit']=1>",
                "\"'><script>hit=1</script>",
                "</div><a href=javascript:hit=1>${hit=1}",
                "__proto__",
                "<style>*{display:none}</style>");
        submit("names", "SELECT tb, qname, count(*) AS n FROM DNS GROUP BY time/60 AS tb, qname");
        submit("raw", "/* <img src=x> */ SELECT timestamp, UDP_data FROM UDP WHERE destPort = 7");
        for (String name : names) {
            web.write(
                    1,
                    Frame.payload(Messages.dnsQuery(1, name, 1))
                            .udp(9, 53)
                            .ip("10.0.0.1", "10.0.0.2")
                            .ethernet());
        }
        web.write(
                1_767_225_600_123_456_789L,
                Frame.payload("a\u202eb\n\nevent: end\n\n<b>".getBytes(UTF_8))
                        .udp(9, 7)
                        .ip("10.0.0.1", "10.0.0.2")
                        .ethernet());
        closeWindowsBefore(1_767_225_601);
        page.browser.signIn(web.port, "queries/names", web.token("token"));
        for (String name : names) {
            page.expect(CELLS, Pattern.quote("|" + name + "|"));
            page.expect(".legend bdi", Pattern.quote(name));
        }
        assertThat(page.count("main :is(img, script, style, a[href^=javascript])"))
                .isZero();
        page.photograph("hostileNames");
        page.click("raw");
        page.expect(CELLS, Pattern.quote("|a\\xe2\\x80\\xaeb\\x0a\\x0aevent: end\\x0a\\x0a<b>"));
        assertThat(page.browser.find(CELLS).getDomAttribute("title")).isEqualTo("1767225600123456789");
        assertThat(page.browser.evaluate("return 'hit' in window")).isEqualTo(false);
    }

    @Test
    void healthComesFirstAndThePlanShowsWhereTheLossIs() throws Exception {
        submit("q", WORDS);
        web.send(1, 53, "a");
        closeWindowsBefore(61);
        page.browser.signIn(web.port, "", web.token("token"));
        page.expect("h1", "^Capture health$");
        page.expect(".legend bdi", "^input\\|input$");
        web.send(2, 53, "late");
        page.expect(".verdict", "Losing packets");
        page.expect(".losses tr", "Late1.*--slack");
        page.photograph("health");
        page.click("Running plan");
        page.expect(".node b", "^NIC\\|partial aggregate\\|aggregate\\|select\\|journal$");
        page.expect(".node.low.losing", "q#1[\\d.]+/s → [\\d.]+/s1 lost$");
        page.expect(".ring", "Ring +<?\\d+% full");
        assertThat(page.count(".node.high")).isEqualTo(3);
        page.click("partial aggregate");
        page.expect(".detail", "destPort = \\$port.*1 late");
        String light = page.browser.find("body").getCssValue("background-color");
        page.click("Theme");
        assertThat(page.browser.find("body").getCssValue("background-color")).isNotEqualTo(light);
    }

    @Test
    void aReadOnlyTokenGetsNoControlsAndItsRowsGoOnAfterARestart() throws Exception {
        submit("q", "PARAM { port ushort = 53; } SELECT UDP_data FROM UDP WHERE destPort = $port");
        page.browser.signIn(web.port, "queries/q", "wrong");
        page.expect(".notice", "not a token");
        page.fill("[name=token]", web.token("token-read-only"), Keys.ENTER);
        web.send(1, 53, "before");
        closeWindowsBefore(2);
        page.expect(CELLS, "^before$");
        page.expect(".fields output", "^53\\|");
        assertThat(page.count(".fields input")).isZero();
        assertThat(page.text("body")).contains("Read-only").doesNotContain("Drop", "New query", "Edit a copy");
        web.close();
        page.expect(".verdict", "No connection");
        page.photograph("offline");
        web = new WebServer(web.port, state, HttpClient.newBuilder());
        web.send(3, 53, "after");
        closeWindowsBefore(4);
        page.expect(CELLS, "^after\\|before$");
        page.expect(".verdict", "Capturing|No packets");
    }

    @Test
    void aWindowOfAHundredThousandRowsScrollsSortsAndFilters() throws Exception {
        submit(
                "q",
                "SELECT tb, srcPort, destPort, count(*) AS n FROM UDP WHERE destPort > 9"
                        + " GROUP BY time/60 AS tb, srcPort, destPort");
        page.browser.signIn(web.port, "queries/q", web.token("token"));
        for (int i = 0; i < 100_000; i++) {
            web.write(1, Live.datagram(i / 2, 10 + i % 2).ethernet());
        }
        web.write(1, Live.datagram(31_337, 11).ethernet());
        closeWindowsBefore(61);
        page.expect(".rows .caption", "^100,000 rows");
        page.browser.evaluate("return document.querySelector('.grid').scrollTop = 1e9");
        page.expect(CELLS, "\\|49999\\|11\\|1$");
        assertThat(page.count("[role=row]")).isLessThan(100);
        page.click("n");
        page.expect(CELLS, "^[^|]+\\|31337\\|11\\|2\\|");
        page.fill("[aria-label=Filter]", "4999");
        page.expect(".rows .caption", "^30 of 100,000 rows");
    }

    private void submit(String name, String gsql) throws Exception {
        assertThat(web.call("POST", "/queries", "{'name': '" + name + "', 'text': '" + gsql + "'}"))
                .startsWith("201");
    }

    /** One stray timestamp closes nothing, so it takes two packets. */
    private void closeWindowsBefore(long second) throws Exception {
        web.send(second, 9, "");
        web.send(second + 1, 9, "");
    }
}
