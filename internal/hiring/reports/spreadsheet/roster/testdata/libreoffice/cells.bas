' Has LibreOffice fill a sheet and save it as a workbook: a row for each value in each format.
' The formats are all that LibreOffice offers in Korean and in English, and those that people type or bring from Excel.

Dim book, sheet, row As Long

Sub Main(url As String)
	book = StarDesktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, Array(Setting("Hidden", True)))
	sheet = book.Sheets(0)
	headers = Array("Name", "Email", "Case", "Kind", "Means", "Links to", "Cell")
	For column = 0 To UBound(headers)
		sheet.getCellByPosition(column, 0).String = headers(column)
	Next
	OfferedFormats(Locale("ko", "KR"))
	OfferedFormats(Locale("en", "US"))
	TypedFormats
	TypedValues
	Formulas
	Texts
	Links
	book.storeToURL(url, Array(Setting("FilterName", "Calc MS Excel 2007 XML")))
	book.close(True)
End Sub

Sub OfferedFormats(language)
	For Each key In book.NumberFormats.queryKeys(com.sun.star.util.NumberFormat.ALL, language, True)
		Values(key)
	Next
End Sub

Sub TypedFormats
	For Each code In Array( _
		"00000", "000000", "000-0000-0000", "0##-####-####", "000000-0000000", "[<=9999999]###-####;(0##) ####-####", "#", "#.##", "0.0#", _
		"0.000", "#,###", "#,##0'원'", "0'년'", "0.0'점'", "General'년'", "'No. '0", "#,##0,'천원'", "0.0,,'M'", "#,##0;(#,##0);'-'", _
		"#,##0;[RED]△#,##0", "+0;-0;0", "0;;", ";;;", "[>=90]'A';[>=80]'B';'C'", "[=1]'남';[=2]'여';General", "'O';'O';'X'", "0.0%", "0.0E+0", _
		"_-* #,##0_-;-* #,##0_-;_-* '-'_-;_-@_-", "_-[$₩-412]* #,##0_-;-[$₩-412]* #,##0_-;_-[$₩-412]* '-'_-;_-@_-", "0_);[RED](0)", _
		"#,##0.00 [$€-407]", "[$USD] #,##0", "[$¥-411]#,##0", "[NatNum4][$-412]General", "[NatNum9][$-412]0", "0.00 '/ 4.5'", "?0.0?", "# ?/4", _
		"YYYY-MM-DD", "YYYY.MM.DD", "YYYY. M. D.", "YYYY/MM/DD", "YYYYMMDD", "YYMMDD", "YY.MM.DD", "YYYY.MM", "YYYY", "M/D", "DD/MM/YYYY", _
		"YYYY'년' M'월' D'일'", "YYYY'년' M'월'", "MM'월' DD'일'", "[$-412]YYYY-MM-DD (DDD)", "[$-412]YYYY'년' M'월' D'일' DDDD", "D-MMM-YY", _
		"[$-F800]DDDD, MMMM DD, YYYY", "[$-409]MMMM D, YYYY;@", "[$-407]D. MMMM YYYY", "[$-411]GGGE'年'M'月'D'日'", "YYYY-MM-DD;@", _
		"YYYY-MM-DD HH:MM", "YYYY-MM-DD H:MM:SS", "[$-412]YYYY. M. D AM/PM H:MM:SS", "M/D/YYYY H:MM AM/PM", "YYYY-MM-DD'T'HH:MM:SS.000", _
		"H:MM", "H'시' MM'분'", "[$-412]AM/PM H'시' MM'분'", "H AM/PM", "H:MM A/P", "[$-F400]H:MM:SS AM/PM", "[H]:MM", "[MM]:SS", "[S]")
		Values(FormatOf(code))
	Next
End Sub

' Values fills a few cells that suit a format.
Sub Values(key)
	code = book.NumberFormats.getByKey(key).FormatString
	sort = book.NumberFormats.getByKey(key).Type
	If sort And com.sun.star.util.NumberFormat.DATE Then
		For Each moment In Array("1995-03-14 00:00:00", "2026-11-01 15:04:05", "2000-02-29 00:30:00", "1969-12-31 12:00:59")
			Add(code, "date", moment, key).Value = Days(moment)
		Next
	ElseIf sort And (com.sun.star.util.NumberFormat.TIME Or com.sun.star.util.NumberFormat.DURATION) Then
		For Each moment In Array("00:00:00", "00:30:00", "09:05:07", "12:00:00", "23:59:59", "37:30:00")
			Add(code, "time", moment, key).Value = Days(moment)
		Next
	ElseIf sort And com.sun.star.util.NumberFormat.LOGICAL Then
		Add(code, "boolean", "TRUE", key).Value = 1
		Add(code, "boolean", "FALSE", key).Value = 0
	Else
		For Each number In Array("0", "1", "85", "0.5", "0.285", "1.005", "3.999", "-7.25", "-0.001", "50314", "1234567.891", "1000001001", "9503141234567")
			Add(code, "number", number, key).Value = Val(number)
		Next
	End If
End Sub

' TypedValues leaves it to LibreOffice what a person's typing means, and how it is shown.
Sub TypedValues
	For Each typed In Array( _
		Array("1995-03-14", "date", "1995-03-14 00:00:00"), Array("2026-11-01 15:04", "date", "2026-11-01 15:04:00"), _
		Array("15:30", "time", "15:30:00"), Array("37:30", "time", "37:30:00"), Array("85%", "number", "0.85"), _
		Array("1,234,567", "number", "1234567"), Array("1e3", "number", "1000"), Array("1 1/2", "number", "1.5"), _
		Array("true", "boolean", "TRUE"), Array("0.00000012", "number", "0.00000012"), Array("123456789012345", "number", "123456789012345"))
		Add("typed " & typed(0), typed(1), typed(2), 0).FormulaLocal = typed(0)
	Next
End Sub

Sub Formulas
	For Each formula In Array( _
		Array("=0.1+0.2", "number", "0.3"), Array("=1/8", "number", "0.125"), Array("=4.35*100", "number", "435"), _
		Array("=DATE(1995;3;14)", "date", "1995-03-14 00:00:00"), Array("=DATE(2026;11;1)+TIME(15;4;5)", "date", "2026-11-01 15:04:05"), _
		Array("=TIME(9;5;7)", "time", "09:05:07"), Array("=1<2", "boolean", "TRUE"), Array("=1>2", "boolean", "FALSE"), _
		Array("='홍'&'길동'", "text", "홍길동"), Array("=TEXT(7;'000')", "text", "007"), Array("='a'&CHAR(10)&'b'", "text", "a" & Chr(10) & "b"), _
		Array("='_x0041_'", "text", "_x0041_"), Array("=''", "text", ""), Array("=1/0", "error", ""), Array("=NA()", "error", ""))
		Add(formula(0), formula(1), formula(2), 0).Formula = Quoted(formula(0))
	Next
End Sub

Sub Texts
	For Each code In Array("General", "@", "0.00", "YYYY-MM-DD", "@'님'", "_-* #,##0_-;-* #,##0_-;_-* '-'_-;_-@_-")
		For Each words In Array("홍길동", "050314", "1.50", "1995-03-14", "=1+1", "<a & b>", "_x0041_", "😀", "첫 줄" & Chr(10) & "둘째 줄")
			Add(code, "text", words, FormatOf(code)).String = words
		Next
	Next
	For Each words In Array("굵은 글씨와 보통 글씨", "Go and" & Chr(10) & "Rust", "3  4 5")
		cell = Add("partly bold", "text", words, 0)
		cell.String = words
		cursor = cell.createTextCursor()
		cursor.gotoStart(False)
		cursor.goRight(2, True)
		cursor.CharWeight = com.sun.star.awt.FontWeight.BOLD
		cursor.CharColor = RGB(200, 0, 0)
	Next
End Sub

Sub Links
	For Each link In Array( _
		Array("", "보기", "https://example.com/portfolio?a=1&b=2"), Array("", "View", "https://example.com/work#top"), _
		Array("", "https://example.com/same", "https://example.com/same"), Array("작업물은 ", "여기", "https://example.com/here"))
		cell = Add("link", "text", link(0) & link(1), 0)
		LinksTo(link(2))
		cell.String = link(0)
		field = book.createInstance("com.sun.star.text.TextField.URL")
		field.Representation = link(1)
		field.URL = link(2)
		cursor = cell.createTextCursor()
		cursor.gotoEnd(False)
		cell.insertTextContent(cursor, field, False)
	Next
	For Each link In Array( _
		Array("=HYPERLINK('https://example.com/a,b';'보기')", "보기", "https://example.com/a,b"), _
		Array("=HYPERLINK('https://example.com/bare')", "https://example.com/bare", "https://example.com/bare"), _
		Array("=HYPERLINK(F@;'보기')", "보기", "https://example.com/beside"), _
		Array("=HYPERLINK('https://example.com/'&$A@;A@)", "Jo", "https://example.com/Jo"))
		cell = Add(link(0), "text", link(1), 0)
		LinksTo(link(2))
		cell.Formula = Replace(Quoted(link(0)), "@", CStr(row + 1))
	Next
End Sub

' Add starts a row that says what its last cell is to mean, and returns that cell.
Function Add(title, kind, means, key)
	row = row + 1
	words = Array("Jo", "jo@example.com", title, kind, means)
	For column = 0 To UBound(words)
		sheet.getCellByPosition(column, row).String = words(column)
	Next
	sheet.getCellByPosition(6, row).NumberFormat = key
	Add = sheet.getCellByPosition(6, row)
End Function

Sub LinksTo(address)
	sheet.getCellByPosition(5, row).String = address
End Sub

Function Days(moment)
	clock = Split(Right(moment, 8), ":")
	Days = (Val(clock(0)) * 3600 + Val(clock(1)) * 60 + Val(clock(2))) / 86400
	If Len(moment) > 8 Then
		Days = Days + CDbl(DateSerial(Val(Left(moment, 4)), Val(Mid(moment, 6, 2)), Val(Mid(moment, 9, 2))))
	End If
End Function

Function FormatOf(code)
	key = book.NumberFormats.queryKey(Quoted(code), Locale("en", "US"), False)
	If key < 0 Then
		key = book.NumberFormats.addNewConverted(Quoted(code), Locale("en", "US"), Locale("", ""))
	End If
	FormatOf = key
End Function

' Quoted lets this file write ' for a quotation mark.
Function Quoted(code)
	Quoted = Replace(code, "'", Chr(34))
End Function

Function Locale(language, country)
	Dim made As New com.sun.star.lang.Locale
	made.Language = language
	made.Country = country
	Locale = made
End Function

Function Setting(title, value)
	Dim made As New com.sun.star.beans.PropertyValue
	made.Name = title
	made.Value = value
	Setting = made
End Function
