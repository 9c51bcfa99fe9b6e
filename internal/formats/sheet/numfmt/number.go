package numfmt

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// showNumber returns "" for a section that it cannot follow.
func (s section) showNumber(value float64) string {
	if slices.Contains(s.tokens, token{signToken, "/"}) { // a fraction
		return ""
	}
	point := slices.Index(s.tokens, token{signToken, "."})
	if point < 0 {
		point = len(s.tokens)
	}
	before, after := s.tokens[:point], s.tokens[point:]
	scale, grouped := s.scale()
	// The rounding is decimal, so that 0.285 is 0.29 as on the screen.
	exact, isFinite := new(big.Rat).SetString(strconv.FormatFloat(math.Abs(kept(value))*scale, 'f', -1, 64))
	if !isFinite {
		return ""
	}
	whole, fraction, _ := strings.Cut(exact.FloatString(places(after)), ".")
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	text := showWhole(before, whole, grouped, value) + showFraction(after, fraction)
	switch {
	case places(before) == 0 && places(after) > 0 && whole != "", len(after) > 0 && places(after) == 0: // as in ".00" and "0.--"
		return ""
	case value < 0 && (s.has(generalToken) || s.has(digitToken) && whole+fraction != ""):
		return "-" + text
	}
	return text
}

// places counts the digits that some tokens have room for.
func places(tokens []token) (n int) {
	for _, t := range tokens {
		if t.class == digitToken {
			n++
		}
	}
	return n
}

// scale returns what a number is multiplied by. A comma between digits groups them, and one after them divides by 1,000.
func (s section) scale() (scale float64, grouped bool) {
	scale = 1
	for i, t := range s.tokens {
		switch {
		case t == token{signToken, "%"}:
			scale *= 100
		case t != token{signToken, ","} || i == 0:
		case s.tokens[i-1].class == digitToken && i+1 < len(s.tokens) && s.tokens[i+1].class == digitToken:
			grouped = true
		case s.tokens[i-1].class == digitToken || s.tokens[i-1] == t:
			scale /= 1000
		}
	}
	return scale, grouped
}

// showWhole fills the places before the point from the right. The first takes all the digits that are left over.
func showWhole(tokens []token, digits string, grouped bool, value float64) string {
	var reversed []string
	written, room := 0, places(tokens)
	write := func(digit byte) {
		if grouped && written > 0 && written%3 == 0 {
			reversed = append(reversed, ",")
		}
		reversed = append(reversed, string(digit))
		written++
	}
	for _, t := range slices.Backward(tokens) {
		switch {
		case t.class == generalToken:
			reversed = append(reversed, Plain(math.Abs(value)))
		case t.class == digitToken:
			room--
			if digits == "" && t.text == "0" {
				write('0')
			}
			for first := true; digits != "" && (first || room == 0); first = false {
				write(digits[len(digits)-1])
				digits = digits[:len(digits)-1]
			}
		case t != token{signToken, ","}:
			reversed = append(reversed, t.text)
		}
	}
	slices.Reverse(reversed)
	return strings.Join(reversed, "")
}

// showFraction fills the places after the point, which is the first token, and leaves that out if they all stay empty.
func showFraction(tokens []token, digits string) string {
	var out strings.Builder
	if digits == "" && places(tokens) > 0 && !slices.Contains(tokens, token{digitToken, "0"}) {
		tokens = tokens[1:]
	}
	for _, t := range tokens {
		switch {
		case t.class == digitToken && digits != "":
			out.WriteByte(digits[0])
			digits = digits[1:]
		case t.class == digitToken && t.text != "0", t == token{signToken, ","}:
		default:
			out.WriteString(t.text)
		}
	}
	return out.String()
}
