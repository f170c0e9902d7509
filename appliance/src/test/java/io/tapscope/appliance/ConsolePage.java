package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.traffic.Browser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.logging.LogEntry;

/** What a user sees and does in the console. */
final class ConsolePage implements AutoCloseable {
    static final String CELLS = "[role=cell]";

    final Browser browser;

    ConsolePage() throws IOException {
        Prerequisites.tool("chromium");
        Prerequisites.tool("chromedriver");
        browser = new Browser(Map.of("browser", "SEVERE", "performance", "INFO"));
    }

    /** The text of each element, with a bar between them. */
    String text(String selector) {
        return (String) browser.evaluate(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent.trim()).join('|')",
                selector);
    }

    long count(String selector) {
        return (Long) browser.evaluate("return document.querySelectorAll(arguments[0]).length", selector);
    }

    /** Waits until the {@link #text} has the pattern in it. */
    void expect(String selector, String pattern) throws InterruptedException {
        Pattern wanted = Pattern.compile(pattern, Pattern.DOTALL);
        Instant deadline = Instant.now().plus(Browser.PATIENCE);
        while (!wanted.matcher(text(selector)).find()) {
            if (Instant.now().isAfter(deadline)) {
                assertThat(text(selector)).as(selector).containsPattern(wanted);
            }
            Thread.sleep(20);
        }
    }

    /** A button or a link, by its text or that of a part of it. */
    void click(String label) {
        browser.driver()
                .findElement(By.xpath("(//button|//a)[descendant-or-self::*[normalize-space()='" + label + "']]"))
                .click();
    }

    /** Replaces what a field has. */
    void fill(String selector, CharSequence... keys) {
        browser.find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.BACK_SPACE);
        browser.find(selector).sendKeys(keys);
    }

    /** Into {@code target/console}, for people to look at. */
    void photograph(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target", "console")).resolve(name + ".png"),
                browser.driver().getScreenshotAs(OutputType.BYTES));
    }

    /** Exceptions and breaches of the policy since the last call. A refused request is neither. */
    List<String> errors() {
        return log("browser").stream()
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    /** The addresses that pages have asked for since the last call. */
    List<String> requests() {
        return log("performance").stream()
                .map(entry -> JsonParser.parseString(entry).getAsJsonObject().getAsJsonObject("message"))
                .filter(event -> event.get("method").getAsString().equals("Network.requestWillBeSent"))
                .map(event -> event.getAsJsonObject("params"))
                .filter(sent -> sent.get("documentURL").getAsString().startsWith("http"))
                .map(ConsolePage::addressOf)
                .toList();
    }

    @Override
    public void close() {
        browser.close();
    }

    private static String addressOf(JsonObject sent) {
        return sent.getAsJsonObject("request").get("url").getAsString();
    }

    private List<String> log(String kind) {
        return browser.driver().manage().logs().get(kind).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }
}
