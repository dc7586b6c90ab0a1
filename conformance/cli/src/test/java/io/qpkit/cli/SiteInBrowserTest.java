package io.qpkit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qpkit.internal.explain.Explainer;
import io.qpkit.internal.explain.Explanation;
import io.qpkit.internal.explain.Question;
import io.qpkit.rules.Cell;
import io.qpkit.rules.InputException;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.QpState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** Uses the reference site in Debian's chromium, from {@code file://} and with no network. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SiteInBrowserTest {
    private static final File DRIVER = new File("/usr/bin/chromedriver");
    private static final RuleBook RULES = RuleBook.standard();

    /** Fills the form for each question, and gives what the page then shows. */
    private static final String ASK = """
            const form = document.getElementById('checker'), answer = document.getElementById('answer');
            return arguments[0].map(words => {
              ['type', 'from', 'to', 'mask'].forEach((name, at) => form.elements[name].value = words[at]);
              form.dispatchEvent(new Event('input'));
              const rules = [...answer.querySelectorAll('a[href^="rules.html"]')].map(link => link.textContent);
              return [answer.dataset.verdict, answer.querySelector('#works')?.textContent ?? '', ...new Set(rules.sort())].join(' ');
            });
            """;

    private ChromeDriver browser;

    @BeforeAll
    void start() {
        assumeTrue(DRIVER.canExecute(), "needs Debian's chromium and chromium-driver");
        ChromeOptions options = new ChromeOptions()
                .addArguments(
                        "--headless",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost",
                        "--window-size=1360,900");
        // Chromium's sandbox does not start for root.
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(DRIVER).build(), options);
    }

    @AfterAll
    void stop() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void thePageLoggedNoError() {
        browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }

    @Test
    void theCheckerAnswersAsExplainDoesInEveryCell() {
        Random random = new Random(8);
        List<List<String>> questions = new ArrayList<>();
        for (Cell cell : RULES.transitions().cells()) {
            List<Integer> masks = new ArrayList<>(List.of(0, cell.minimal().bits()));
            if (cell.valid()
                    && (cell.from() == QpState.RTS
                            || !Set.of(QpState.RESET, QpState.ERR).contains(cell.to()))) {
                masks.addAll(List.of(
                        cell.maximal().bits(), random.nextInt(), cell.minimal().bits() | 1 << 31));
                Arrays.stream(Attr.values())
                        .forEach(attr -> masks.add(cell.minimal().bits() ^ attr.bit()));
            }
            masks.forEach(mask -> questions.add(
                    List.of(cell.type().name(), cell.from().name(), cell.to().name(), Integer.toUnsignedString(mask))));
        }

        assertAnswersAsExplain(questions);
    }

    @Test
    void theCheckerReadsAndRefusesWhatExplainDoes() throws IOException {
        assertAnswersAsExplain(Files.readAllLines(Path.of("src/test/resources/pasted-masks.txt")).stream()
                .map(line -> List.of("RC", "RESET", "INIT", line.translateEscapes()))
                .toList());
    }

    @Test
    void aLinkedQuestionCanBeMendedAndTicked() {
        open("ud.html");
        open("index.html#type=UD&from=RESET&to=INIT&mask=0x31");
        assertThat(find("#answer").getText()).contains("Refused: UD RESET → INIT", "QKEY");

        find("#mend").click();
        assertThat(find("#answer h2").getText()).isEqualTo("Legal: UD RESET → INIT 0x71");

        find("[value=AV]").click();
        browser.navigate().refresh();
        assertThat(find("#answer h2").getText()).isEqualTo("Refused: UD RESET → INIT 0xf1");
    }

    @Test
    void markupInAMaskStaysText() {
        open("rc.html");
        open("index.html#mask=%3Cb%3Ex");

        assertThat(find("#answer").getText()).contains("'<b>x'");
    }

    @ParameterizedTest
    @CsvSource({
        "rc init rtr, rc.html#init-rtr",
        "status 12, completions.html#IBV_WC_RETRY_EXC_ERR",
        "transport retry counter exceeded, completions.html#IBV_WC_RETRY_EXC_ERR",
        "IB_EVENT_QP_FATAL, events.html#IBV_EVENT_QP_FATAL",
        "max_rd_atomic, attributes.html#IBV_QP_MAX_QP_RD_ATOMIC",
        "flush.recv.in-order, rules.html#flush.recv.in-order"
    })
    void searchWorksByKeyboardAlone(String typed, String found) {
        open("operations.html");

        new Actions(browser)
                .sendKeys("/" + typed, Keys.ARROW_DOWN, Keys.ARROW_UP, Keys.ENTER)
                .perform();

        assertThat(browser.getCurrentUrl()).endsWith("/" + found);
    }

    @Test
    void aSquareLeadsToASnippetThatGrowsWithTheTicks() {
        open("rc.html");
        find(".matrix [href='#init-rtr']").click();
        assertThat(find(":target pre").getText()).contains(".dest_qp_num").doesNotContainIgnoringCase("pkey");

        find(":target [value=PKEY_INDEX]").sendKeys(Keys.SPACE);

        assertThat(find(":target pre").getText()).contains(".pkey_index = 0", "| IBV_QP_PKEY_INDEX");
    }

    @Test
    void aRuleListsItsCasesWhenOpened() {
        open("rules.html#flush.send.unsignaled");

        find(":target summary").click();

        browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(30));
        assertThat(find(":target .cases:not(:empty)").getText().lines()).contains("flush/rc/rts/unsignaled-send");
    }

    @Test
    void noPageIsWiderThanAPhone() throws IOException {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 360, "height", 740, "deviceScaleFactor", 1, "mobile", true));
        for (String page : WrittenSite.pages()) {
            open(page);

            assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
                    .as(page)
                    .isEqualTo(360L);
        }
    }

    @Test
    void theColoursFollowTheSystemsScheme() {
        open("index.html");

        assertThat(redOfThePage("dark")).isLessThan(50);
        assertThat(redOfThePage("light")).isGreaterThan(200);
    }

    private int redOfThePage(String scheme) {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        return Integer.parseInt(WrittenSite.all("(\\d+)", find("body").getCssValue("background-color"))
                .get(0));
    }

    private void assertAnswersAsExplain(List<List<String>> questions) {
        open("index.html");
        List<?> shown = (List<?>) browser.executeScript(ASK, questions);
        for (int at = 0; at < questions.size(); at++) {
            assertThat(shown.get(at)).as("%s", questions.get(at)).isEqualTo(explained(questions.get(at)));
        }
    }

    /** The verdict, the mask that works, and the rules that are cited. */
    private static String explained(List<String> words) {
        Explanation explanation;
        try {
            explanation = new Explainer(RULES)
                    .explain(Question.parse(words.get(0), words.get(1), words.get(2), words.get(3)));
        } catch (InputException e) {
            return "unread ";
        }
        List<Rule> cited = new ArrayList<>(explanation.qualifiers());
        String verdict = "refused ";
        if (explanation instanceof Explanation.Legal legal) {
            verdict = "ok " + legal.question().mask();
            legal.values().forEach(value -> cited.add(value.rule()));
        } else if (explanation instanceof Explanation.WrongMask wrong) {
            verdict += wrong.mended();
            wrong.objections().forEach(objection -> cited.add(objection.rule()));
        } else if (explanation instanceof Explanation.NoTransition none) {
            cited.add(none.rule());
        }
        return verdict
                + cited.stream()
                        .map(rule -> " " + rule.id())
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining());
    }

    private void open(String page) {

        browser.get(WrittenSite.FOLDER.toUri() + page);
    }

    private WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }
}
