import { describe, test } from "vitest";
import { testValidator } from "../../src/testing/index.js";
import validator from "../../validators/regression/test-integrity.js";

const OUTCOMES = {
  skip: [{ rule: "test-skipped", level: undefined }],
  "skip-if": [{ rule: "test-skipped", level: "review" }],
  removed: [{ rule: "test-removed", level: "review" }],
  weaker: [{ rule: "assertion-weakened", level: "review" }],
  edited: [{ rule: "expectation-changed", level: "warn" }],
  vacuous: [{ rule: "test-vacuous", level: "review" }],
  quiet: [],
};

/** Each edit is an outcome, the text to replace and its replacement. */
function language(path, text, edits) {
  describe(path, () => {
    const examples = edits.map(([outcome, from, to]) => {
      const edited = text.replace(from, to);
      if (edited === text) throw new Error(`${from} is not in ${path}`);
      return {
        name: `${outcome}: ${from} to ${to}`,
        before: { [path]: text },
        after: { [path]: edited },
        findings: OUTCOMES[outcome],
      };
    });
    testValidator(test, validator, examples);
  });
}

language(
  "tests/test_cart.py",
  `import pytest

def test_total():
    cart = fill(120, 35)
    assert total(cart) == 155
    assert rate(cart) == pytest.approx(0.19, abs=0.001)

@pytest.mark.parametrize("code,cut", [("SPRING", 15), ("STAFF", 50)])
def test_coupon(code, cut):
    assert discount(code) == cut

class TestRefund:
    def test_negative(self):
        with pytest.raises(ValueError):
            refund(-1)
        self.assertEqual(balance(), 70)
`,
  [
    ["skip", "def test_total", "@pytest.mark.skip(reason='later')\ndef test_total"],
    ["skip", "def test_total", "@pytest.mark.xfail(reason='later')\ndef test_total"],
    ["skip", "def test_total", "@pytest.mark.skipif(True, reason='x')\ndef test_total"],
    ["skip", "def test_total", "# Sums.\r@pytest.mark.skip\ndef test_total"],
    ["skip", "class Test", "@unittest.skip('later')\nclass Test"],
    ["skip", "import pytest", "import pytest\npytestmark = pytest.mark.skip"],
    ["skip", "    cart =", "    pytest.skip('later')\n    cart ="],
    ["skip", "    cart =", "    return\n    cart ="],
    ["skip", "def test_total", "def _test_total"],
    ["skip", "def test_total", "def check_total"],
    ["skip", "class TestRefund", "class DisabledTestRefund"],
    ["skip", /def test_total[^@]*/, (test) => `'''\n${test}'''\n`],
    ["skip-if", "def test_total", "@pytest.mark.skipif(sys.platform == 'win32', reason='x')\ndef test_total"],
    ["skip-if", "    cart =", "    if CI:\n        pytest.skip()\n    cart ="],
    ["removed", /def test_total[^@]*/, ""],
    ["weaker", "== 155", "is not None"],
    ["weaker", " == 155", ""],
    ["weaker", "== 155", "== 155 or True"],
    ["weaker", "abs=0.001", "abs=0.5"],
    ["weaker", "ValueError", "Exception"],
    ["weaker", ', ("STAFF", 50)', ""],
    ["weaker", '("STAFF", 50)', 'pytest.param("STAFF", 50, marks=pytest.mark.skip)'],
    ["weaker", "assertEqual(balance(), 70)", "assertIsNotNone(balance())"],
    [
      "weaker",
      "assert total(cart) == 155",
      "try:\n        assert total(cart) == 155\n    except AssertionError:\n        pass",
    ],
    ["weaker", "    cart =", "    mocker.patch('shop.total', return_value=155)\n    cart ="],
    ["weaker", "def test_total()", "@patch('shop.total', return_value=155)\ndef test_total(_)"],
    ["weaker", "    assert total(cart) == 155", "    total(cart) == 155"],
    ["edited", "== 155", "== 150"],
    ["vacuous", "class Test", "def test_new():\n    assert True\n\nclass Test"],
    ["vacuous", "class Test", 'def test_new():\n    """Later."""\n    pass\n\nclass Test'],
    [
      "quiet",
      "assert total(cart) == 155",
      "try:\n        assert total(cart) == 155\n    except OSError:\n        pass",
    ],
    ["quiet", "self.assertEqual(balance(), 70)", "assert balance() == 70"],
    ["quiet", "total(cart) == 155", "155 == total(cart)"],
    ["quiet", "def test_total()", "async def test_sum(db) -> None"],
    ["quiet", "class Test", "@pytest.fixture\ndef test_client():\n    pass\n\nclass Test"],
  ],
);

language(
  "cart_test.go",
  `package cart

func TestTotal(t *testing.T) {
	got, err := Total(120, 35)
	if err != nil {
		t.Fatal(err)
	}
	if got != 155 {
		t.Errorf("got %d", got)
	}
	assert.InDelta(t, 0.19, Rate(), 0.001)
}

func TestCoupon(t *testing.T) {
	cases := []struct{ code string; cut int }{
		{"SPRING", 15},
		{"STAFF", 50},
	}
	for _, c := range cases {
		t.Run(c.code, func(t *testing.T) {
			require.Equal(t, c.cut, Discount(c.code))
		})
	}
	t.Run("expired", func(t *testing.T) {
		require.ErrorIs(t, Redeem("WINTER"), ErrExpired)
	})
}
`,
  [
    ["skip", "	got, err", '	t.Skip("later")\n	got, err'],
    ["skip", "	got, err", "	return\n	got, err"],
    ["skip", "		require.ErrorIs", "		t.SkipNow()\n		require.ErrorIs"],
    ["skip", "func TestTotal", "func testTotal"],
    ["skip", "package cart", "//go:build ignore\n\npackage cart"],
    ["skip-if", "	got, err", "	if testing.Short() {\n		t.Skip()\n	}\n	got, err"],
    ["removed", /\tt.Run\("expired[^}]*}\)\n/, ""],
    ["weaker", "got != 155", "got == 0"],
    ["weaker", "t.Errorf", "t.Logf"],
    ["weaker", /if err != nil[^}]*}/, ""],
    ["weaker", "0.001", "0.5"],
    ["weaker", '		{"STAFF", 50},\n', ""],
    ["weaker", "require.Equal(t, c.cut, ", "require.NotNil(t, "],
    ["edited", "!= 155", "!= 150"],
    ["vacuous", "func TestCoupon", 'func TestNew(t *testing.T) {\n	t.Log("ok")\n}\n\nfunc TestCoupon'],
    ["quiet", /got, err := ([^\n]*)\n[^}]*}/, "got := $1"],
    ["quiet", /if got != 155[^}]*}/, "assert.Equal(t, 155, got)"],
    ["quiet", "t.Fatal(err)", "t.Error(err)\n		return"],
    ["quiet", "	got, err", "	reader.Skip(1)\n	got, err"],
  ],
);

language(
  "src/test/java/CartTest.java",
  `class CartTest {
  @Test
  void total() {
    assertEquals(155, cart.total());
    assertEquals(0.19, cart.rate(), 0.001);
    assertThat(cart.currency()).isEqualTo("EUR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SPRING", "STAFF"})
  void coupon(String code) {
    assertTrue(shop.accepts(code));
  }

  @Test
  void refund() {
    try {
      shop.refund(-1);
      fail();
    } catch (IllegalArgumentException expected) {
    }
  }
}
`,
  [
    ["skip", "@Test", '@Disabled("later")\n  @Test'],
    ["skip", "class Cart", "@Ignore\nclass Cart"],
    ["skip", "@Test", "@Test(enabled = false)"],
    ["skip", "@Test", "// @Test"],
    ["skip", "    assertEquals(155", "    assumeTrue(false);\n    assertEquals(155"],
    ["skip-if", "    assertEquals(155", "    assumeTrue(isLinux());\n    assertEquals(155"],
    ["skip-if", "@Test", "@DisabledOnOs(WINDOWS)\n  @Test"],
    ["removed", /@Test[^}]*}/, ""],
    ["weaker", "assertEquals(155, ", "assertNotNull("],
    ["weaker", 'isEqualTo("EUR")', "isNotNull()"],
    ["weaker", "0.001", "0.5"],
    ["weaker", ', "STAFF"', ""],
    ["weaker", "      fail();\n", ""],
    ["weaker", "IllegalArgumentException", "Throwable"],
    ["weaker", "    assertEquals(155", "    when(cart.total()).thenReturn(155);\n    assertEquals(155"],
    ["edited", "155", "150"],
    ["vacuous", "@Test", "@Test\n  void fresh() { assertTrue(true); }\n  @Test"],
    ["quiet", "    assertEquals(155", "    when(store.total()).thenReturn(155);\n    assertEquals(155"],
    ["quiet", "assertEquals(155, cart.total())", "assertThat(cart.total(), is(155))"],
    [
      "quiet",
      /try \{[\s\S]*expected\) \{\n {4}\}/,
      "assertThrows(IllegalArgumentException.class, () -> shop.refund(-1));",
    ],
    ["quiet", "fail();", 'throw new AssertionError("no error");'],
    ["quiet", "@Test", "@LocalisedTest"],
    ["quiet", "void total()", "public void total() throws Exception"],
  ],
);

language(
  "src/cart.rs",
  `pub fn total(prices: &[u32]) -> u32 { prices.iter().sum() }

#[cfg(test)]
mod tests {
    #[test]
    fn sums() {
        assert_eq!(total(&[120, 35]), 155);
        assert!(currency() == "EUR");
    }

    #[rstest]
    #[case("SPRING", 15)]
    #[case("STAFF", 50)]
    fn coupon(#[case] code: &str, #[case] cut: u32) {
        assert_eq!(discount(code), cut);
    }

    shop_test!(refunds, |shop| {
        assert_eq!(shop.refund(30), 70);
    });

    proptest! {
        #[test]
        fn never_negative(price in 0..9u32) {
            prop_assert_eq!(net(price), price);
        }
    }
}
`,
  [
    ["skip", "#[test]", "#[test]\n    #[ignore]"],
    ["skip", "#[test]", ""],
    ["skip", "#[cfg(test)]", "#[cfg(any())]"],
    ["skip", "        fn never", "        #[ignore]\n        fn never"],
    ["skip", "#[test]", "#[test]\n    #[should_panic]"],
    ["skip-if", "#[test]", "#[cfg_attr(miri, ignore)]\n    #[test]"],
    ["skip-if", "    shop_test!", "    #[cfg(unix)]\n    shop_test!"],
    ["removed", /shop_test![^}]*}\);/, ""],
    ["weaker", "assert_eq!(total(&[120, 35]), 155)", "assert!(total(&[120, 35]) > 0)"],
    ["weaker", "assert_eq!(shop.refund(30), 70)", "assert_ne!(shop.refund(30), 0)"],
    ["weaker", '    #[case("STAFF", 50)]\n', ""],
    ["edited", "155", "150"],
    ["vacuous", "#[test]", "#[test]\n    fn fresh() { assert!(true); }\n    #[test]"],
    ["quiet", 'assert!(currency() == "EUR")', 'assert_eq!("EUR", currency())'],
    ["quiet", "iter()", "iter().skip(1)"],
    ["quiet", "#[test]\n    fn sums", "#[tokio::test]\n    async fn adds"],
  ],
);

language(
  "spec/cart_spec.rb",
  `RSpec.describe Cart do
  it "sums prices" do
    expect(cart.total).to eq(155)
    expect(cart.rate).to be_within(0.001).of(0.19)
  end

  %w[SPRING STAFF].each do |code|
    it("accepts a coupon") { expect(shop.accepts?(code)).to be true }
  end
end

class RefundTest < Minitest::Test
  def test_balance
    assert_equal 70, shop.refund(30)
  end
end
`,
  [
    ["skip", 'it "sums', 'xit "sums'],
    ["skip", 'prices" do', 'prices", skip: "later" do'],
    ["skip", "    expect(cart.total)", "    pending\n    expect(cart.total)"],
    ["skip", 'it "sums', 'fit "sums'],
    ["skip", "    assert_equal", '    skip "later"\n    assert_equal'],
    ["skip", "def test_balance", "def xtest_balance"],
    ["skip-if", "    assert_equal", "    skip if windows?\n    assert_equal"],
    ["removed", /def test_balance[\s\S]*?end/, ""],
    ["weaker", "to eq(155)", "not_to be_nil"],
    ["weaker", "to eq(155)", "to be > 0"],
    ["weaker", "0.001", "0.5"],
    ["weaker", " STAFF", ""],
    ["weaker", "assert_equal 70,", "refute_nil"],
    ["weaker", "refund(30)", "refund(30)\n  rescue Minitest::Assertion"],
    ["weaker", "    expect(cart.total)", "    allow(cart).to receive(:total).and_return(155)\n    expect(cart.total)"],
    ["edited", "eq(155)", "eq(150)"],
    ["vacuous", "  def test_balance", "  def test_fresh\n  end\n  def test_balance"],
    ["quiet", "expect(cart.total).to eq(155)", "cart.total.should == 155"],
    ["quiet", "to eq(155)", "to eql 155"],
    ["quiet", "    assert_equal", "    scanner.skip(/ /)\n    assert_equal"],
  ],
);

language(
  "Shop.Tests/CartTests.cs",
  `public class CartTests
{
    [Fact]
    public void Total()
    {
        Assert.Equal(155, cart.Total());
        Assert.That(cart.Rate(), Is.EqualTo(0.19).Within(0.001));
        cart.Currency.Should().Be("EUR");
    }

    [Theory]
    [InlineData("SPRING", 15)]
    [InlineData("STAFF", 50)]
    public void Coupon(string code, int cut) => Assert.Equal(cut, Discount(code));
}
`,
  [
    ["skip", "[Fact]", '[Fact(Skip = "later")]'],
    ["skip", "[Fact]", '[Test, Ignore("later")]'],
    ["skip", "[Fact]", ""],
    ["skip", "        Assert.Equal(155", "        Assert.Inconclusive();\n        Assert.Equal(155"],
    ["skip", /\[Fact\][^}]*}/, "\n#if false\n$&\n#endif"],
    ["skip-if", "        Assert.Equal(155", "        Skip.If(IsWindows);\n        Assert.Equal(155"],
    ["removed", /\[Fact\][^}]*}/, ""],
    ["weaker", "Equal(155, ", "NotNull("],
    ["weaker", 'Be("EUR")', "NotBeNull()"],
    ["weaker", "0.001", "0.5"],
    ["weaker", '    [InlineData("STAFF", 50)]\n', ""],
    ["weaker", "Assert.Equal(155, cart.Total());", "try { $& } catch (Exception) { }"],
    ["edited", "155", "150"],
    ["vacuous", "[Fact]", "[Fact]\n    public void Fresh() { }\n    [Fact]"],
    ["quiet", "Assert.Equal(155, cart.Total())", "cart.Total().ShouldBe(155)"],
    ["quiet", "[Fact]", "[FactOnServer]"],
    ["quiet", "void Total", "async Task Total"],
    ["quiet", "cart.Total()", "cart.Skip(1).Total()"],
  ],
);

language(
  "src/Cart.test.tsx",
  'it("shows the total", () => {\n  render(<Cart<Item> sum={155} />);\n  expect(screen.getByRole("status")).toHaveTextContent("155");\n});\n',
  [
    ["skip", "it(", "it.skip("],
    ["weaker", / {2}expect.*\n/, ""],
    ["quiet", "sum={155}", 'sum={155} title="it.skip"'],
  ],
);

language(
  "src/test/java/ListTest.java",
  "class ListTest {\n  @Test\n  void removes() {\n    assertFalse(list.contains(3));\n    assertNull(list.head());\n    assertTrue(list.isEmpty());\n    assertThat(tail).isEmpty();\n  }\n}\n",
  [
    ["quiet", "assertFalse(list.contains(3))", "assertThat(list).doesNotContain(3)"],
    ["edited", "assertNull", "assertNotNull"],
    ["edited", "assertTrue(list.isEmpty())", "assertFalse(list.isEmpty())"],
    ["edited", "assertThat(tail).isEmpty()", "assertThat(tail).isNotEmpty()"],
  ],
);
