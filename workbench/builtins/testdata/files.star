path = scratch + "/gains.csv"
write_text(path, "\ufeffname;gain;n\r\na;0,5;3\r\nb;;4\r\n")
expect(read_text(path), "name;gain;n\na;0,5;3\nb;;4\n")
expect(read_csv(path), [{"name": "a", "gain": 0.5, "n": 3}, {"name": "b", "gain": None, "n": 4}])
expect(type(read_csv(path)[0]["n"]), "int")
write_text(path, "1,2\n3,nan\n")
expect(read_csv(path, header=False), [[1, 2], [3, None]])
expect(glob(scratch + "/*.csv"), [path])
expect(glob("**/files.*"), ["files.go", "testdata/files.star"])
expect(glob("../builtins/**/testdata/f*s.star"), ["../builtins/testdata/files.star"])
# ---
read_csv(path)  ### "pass header=False"
# ---
read_text("absent.txt")  ### "read_text: absent.txt: no such file"
# ---
write_text(path, "name,gain\rlow,0.5\rhigh,(1.25)\r")
expect([row["gain"] for row in read_csv(path)], ["0.5", "(1.25)"])
# shows: Column 2 is read as text, since ".1.25." on line 3
