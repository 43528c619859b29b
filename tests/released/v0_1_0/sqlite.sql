BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE attempts (
	extraction_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	attempt TEXT NOT NULL, 
	CONSTRAINT attempts_pkey PRIMARY KEY (extraction_id, number), 
	CONSTRAINT attempts_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "attempts" VALUES('0663e6dc2f4e53648ad6714b37e4a8d4',1,'{"purpose":"first","prompt_digest":"f69f6ec1cedfeed9a7cf40c181cc1e7a81e3578fed303baebdc8a570a6ccde80","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 7400.10}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":11,"retries":0,"seconds":0.0005286530000034873,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc2ffd6e1795d19a1e8038cd70',1,'{"purpose":"first","prompt_digest":"b80018075961a0d25a4ceb346faaab6366481592f6721597746b70318439ffaf","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 7400.10, \"payer\": null}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":15,"retries":0,"seconds":0.00033150100000511884,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc307ad6d86270cad1e29e4f4c',1,'{"purpose":"first","prompt_digest":"a0ffd79358b1c69b37f00a92e1ce78e371686e0621b917277fe159ab32b97e7c","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 12.50}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":10,"retries":0,"seconds":0.0003675419999922269,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc30c41422c074fb53643e0e19',1,'{"purpose":"first","prompt_digest":"9a97a2d2d9afe726ffdfbe58b45588286b108db32db28c20b55921fc5fa11cb9","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 13.00}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":10,"retries":0,"seconds":0.00038541399999303394,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc3139ea16c7c2741802962477',1,'{"purpose":"first","prompt_digest":"c7b432270a10920d22210cc28b199557a4c3320be0bd61b98d1619b351e31a94","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 81.25}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":10,"retries":0,"seconds":0.00039554300002464515,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc3b3ef8bcf04e31b3f48c7df2',1,'{"purpose":"first","prompt_digest":"3b2d1851f084c880f9d5a69ac00f35a73f5601b61dd049ec8919f91a547c66c2","reply":"{not JSON","finish":"stop","findings":[{"code":"malformed_json","rule":null,"paths":[],"message":"The reply is not one JSON value: Expecting property name enclosed in double quotes: line 1 column 2 (char 1)."}],"prompt_tokens":100,"output_tokens":2,"retries":0,"seconds":0.00030863800003544384,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc3b3ef8bcf04e31b3f48c7df2',2,'{"purpose":"repair","prompt_digest":"4513088f61ca439df30c42bc1817fbb76bb69a36ec565ba9141cf1ca4d217802","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 14.00}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":10,"retries":0,"seconds":0.00038756999998668107,"number":2,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc3b804a70532c7fd1d76c40f1',1,'{"purpose":"first","prompt_digest":"6e2594927b7a039010fedde7fadf0ea7d0b7a5dc45e2b49f1de409012ede9e28","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 9100.00}","finish":"stop","findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"prompt_tokens":100,"output_tokens":11,"retries":0,"seconds":0.000363140000047224,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc3c314266e9d1dc22882039aa',1,'{"purpose":"first","prompt_digest":"56eb8d60e9138b3d37978531c42befc01bf2f360de106941c807ca7bba3c522e","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 9200.00}","finish":"stop","findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"prompt_tokens":100,"output_tokens":11,"retries":0,"seconds":0.0002880119999986164,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc570445ccf176827b174eff9b',1,'{"purpose":"first","prompt_digest":"a05280c741537cd9eb7e57b6453b23a623b81cd1b61f3437243f67323e32cfcf","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 9300.00}","finish":"stop","findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"prompt_tokens":100,"output_tokens":11,"retries":0,"seconds":0.0003184159999705116,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc57898379947530c130febae8',1,'{"purpose":"first","prompt_digest":"6fcf51f57e27ee86895700ecae6ab5411a6cdca8eb43833b6ded71015750f31e","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 9400.00}","finish":"stop","findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"prompt_tokens":100,"output_tokens":11,"retries":0,"seconds":0.000306788000045799,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc5826c0434b811d474d08966e',1,'{"purpose":"first","prompt_digest":"5709af61fe6a4957dedc894768427476faddd8b04289f2df50ba835492210482","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 9500.00}","finish":"stop","findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"prompt_tokens":100,"output_tokens":11,"retries":0,"seconds":0.00023022300001684926,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc58817c2904146857fd9b6a43',1,'{"purpose":"first","prompt_digest":"838660303809a904aac44054654629289c916f123ed20c853ac1722b1469ed79","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 15.00}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":10,"retries":0,"seconds":0.000329521000026034,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc8f56615aa3681f3d23589790',1,'{"purpose":"first","prompt_digest":"088d51b7af449815adfe34c6b236c63407da117cb3a05b0c8509fbf7ab5e378b","reply":"{\"size\": \"small\"}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":4,"retries":0,"seconds":0.00038787699998010794,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc90ebd0d74ae22f1058a3a603',1,'{"purpose":"first","prompt_digest":"8c17b0f740df8243b789fa16c0a1ceb203a1288e6dbb6ab73f9b041c7e17f7cb","reply":"{\"size\": \"small\"}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":4,"retries":0,"seconds":0.0003546909999840864,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc91e54c0846441f3435f07144',1,'{"purpose":"first","prompt_digest":"a50730c61b78292144fa5dd5d457c4e155e4fb2fa6777f9ae539248e9273bbc7","reply":"{\"size\": \"large\"}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":4,"retries":0,"seconds":0.00032677199999398,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc9b02a40988eaefc88e12832b',1,'{"purpose":"first","prompt_digest":"51ba6a7497eb7cf0e15205c81c599b92fa91a0ca76f060c397900913b488abb5","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 20.00, \"payer\": null}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":14,"retries":0,"seconds":0.00035977300001377444,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc9c558255556b583fc5ab48a2',1,'{"purpose":"first","prompt_digest":"ef05eeafb511154f0a5ed265b5e219e3a91326eca896bf13de48c083299be844","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 21.00, \"payer\": null}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":14,"retries":0,"seconds":0.00037902200000416997,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc9d892d75f7df8ea7ffff3da5',1,'{"purpose":"first","prompt_digest":"e89c55b0e065a026df84cc149851482ceb4613452787cc29a988fd34cc315bb5","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 22.00, \"payer\": null}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":14,"retries":0,"seconds":0.00032637099997145924,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc9ec1b144f377399b603d45b7',1,'{"purpose":"first","prompt_digest":"fcdb72f03494d7fddbae443bc10c525e8cad19dd5337e2198d73376525c0b414","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 23.00}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":10,"retries":0,"seconds":0.0004236199999922974,"number":1,"model":"scripted"}');
INSERT INTO "attempts" VALUES('0663e6dc9ff4be546b09bd0aa974dddb',1,'{"purpose":"first","prompt_digest":"44e396fa970c39fa9e18c100977ec2d5f2be0bfb9f381e712f47834ede6aea99","reply":"{\"vendor\": \"Café Zanzibar\", \"total\": 17.00}","finish":"stop","findings":[],"prompt_tokens":100,"output_tokens":10,"retries":0,"seconds":0.0002253460000360974,"number":1,"model":"scripted"}');
CREATE TABLE audits (
	snapshot_id TEXT NOT NULL, 
	extraction_id TEXT NOT NULL, 
	wrong BOOLEAN, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT audits_pkey PRIMARY KEY (snapshot_id, extraction_id), 
	CONSTRAINT audits_snapshot_id_fkey FOREIGN KEY(snapshot_id) REFERENCES snapshots (id) ON DELETE CASCADE
);
INSERT INTO "audits" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc8f56615aa3681f3d23589790',0,1.79869305432399797443e+09);
INSERT INTO "audits" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc90ebd0d74ae22f1058a3a603',NULL,1.7986930544210002422e+09);
CREATE TABLE calibrations (
	tenant TEXT NOT NULL, 
	name TEXT NOT NULL, 
	due_at DOUBLE NOT NULL, 
	lease TEXT, 
	lease_ends_at DOUBLE, 
	CONSTRAINT calibrations_pkey PRIMARY KEY (tenant, name)
);
INSERT INTO "calibrations" VALUES('acme','bill',1.79869311594000220295e+09,'10b4e4a83f80d49a',1.79869305597500514981e+09);
INSERT INTO "calibrations" VALUES('acme','receipt',1.79869311177398180957e+09,'d3219641130bb7b0',1.79869305188498497007e+09);
INSERT INTO "calibrations" VALUES('acme','parcel',1.79869311463500022884e+09,'7b6adc10beedff1d',1.7986930547060117722e+09);
CREATE TABLE contracts (
	tenant TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	written TEXT NOT NULL, 
	CONSTRAINT contracts_pkey PRIMARY KEY (tenant, digest)
);
INSERT INTO "contracts" VALUES('acme','d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','{"schema":{"type":"object","properties":{"vendor":{"type":"string"},"total":{"type":"number"}},"required":["vendor","total"],"additionalProperties":false},"rules":[{"name":"small","check":"data.total < 9000","paths":["/total"],"on_fail":"review"}]}');
INSERT INTO "contracts" VALUES('acme','0ccf21b9453c9f0ecca589ccf53d8d04c80b4e2226fbefe683d8dec363dfa8dd','{"schema":{"type":"object","properties":{"vendor":{"type":"string"},"total":{"type":"number"},"payer":{"type":["string","null"]}},"required":["vendor","total","payer"],"additionalProperties":false},"rules":[{"name":"small","check":"data.total < 9000","paths":["/total"],"on_fail":"review"}],"prompt":"Name the payer.","migrate":{"from":1,"set":{"/payer":"null"}}}');
INSERT INTO "contracts" VALUES('acme','e80b67fb6310925057d5290bce93881b70f50dc0774856219b9eb588a1bf30d6','{"schema":{"type":"object","properties":{"vendor":{"type":"string"},"total":{"type":"number"}},"required":["vendor","total"],"additionalProperties":false},"rules":[{"name":"small","check":"data.total < 9000","paths":["/total"],"on_fail":"review"}],"prompt":"Read with care."}');
INSERT INTO "contracts" VALUES('acme','42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','{"type":"object","properties":{"size":{"enum":["small","large"]}},"required":["size"],"additionalProperties":false}');
INSERT INTO "contracts" VALUES('globex','d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','{"schema":{"type":"object","properties":{"vendor":{"type":"string"},"total":{"type":"number"}},"required":["vendor","total"],"additionalProperties":false},"rules":[{"name":"small","check":"data.total < 9000","paths":["/total"],"on_fail":"review"}]}');
CREATE TABLE deliveries (
	id TEXT NOT NULL, 
	extraction_id TEXT NOT NULL, 
	tries INTEGER NOT NULL, 
	due_at DOUBLE NOT NULL, 
	event TEXT NOT NULL, 
	CONSTRAINT deliveries_pkey PRIMARY KEY (id), 
	CONSTRAINT deliveries_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "deliveries" VALUES('0663e6dca0a10dcc6eaaa663aff2f0c3','0663e6dc9ff4be546b09bd0aa974dddb',2,1.79869306176401710503e+09,'{"type":"extraction.finished","timestamp":"2026-12-31T04:57:35.406201Z","data":{"id":"0663e6dc9ff4be546b09bd0aa974dddb","contract":"bill@1","shown_as":null,"rerun_of":null,"status":"accepted","decided_by":"checks","data":{"vendor":"Café Zanzibar","total":17.00},"candidate":null,"findings":[],"confidence":0.9461,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.9537,"evidence":[{"start":30,"end":35,"text":"17.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"contract_digest":"d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc","model":"scripted","engine":"scripted 1","backend":"llguidance"},"metadata":{},"created_at":"2026-12-31T04:57:35.366000Z","decided_at":"2026-12-31T04:57:35.405000Z","expired_at":null}}');
CREATE TABLE example_words (
	word BIGINT NOT NULL, 
	serial INTEGER NOT NULL, 
	CONSTRAINT example_words_pkey PRIMARY KEY (word, serial), 
	CONSTRAINT example_words_serial_fkey FOREIGN KEY(serial) REFERENCES examples (serial) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "example_words" VALUES(-6215844005475529814,1);
INSERT INTO "example_words" VALUES(-5856057199868454202,1);
INSERT INTO "example_words" VALUES(-3940083107566294679,1);
INSERT INTO "example_words" VALUES(-1804474410467273528,1);
INSERT INTO "example_words" VALUES(-728261402337515075,1);
INSERT INTO "example_words" VALUES(1924022885093623880,1);
INSERT INTO "example_words" VALUES(5819300563650116982,1);
INSERT INTO "example_words" VALUES(6418211450498345073,1);
INSERT INTO "example_words" VALUES(6974077431451896633,1);
INSERT INTO "example_words" VALUES(7591726143441092661,1);
INSERT INTO "example_words" VALUES(-8811154957457048397,2);
INSERT INTO "example_words" VALUES(-8509245952868445593,2);
INSERT INTO "example_words" VALUES(-4364038287382128653,2);
INSERT INTO "example_words" VALUES(-1862748346471016280,2);
INSERT INTO "example_words" VALUES(-1449294479054849797,2);
INSERT INTO "example_words" VALUES(-620134082835966624,2);
INSERT INTO "example_words" VALUES(1985794083308910440,2);
INSERT INTO "example_words" VALUES(4323820100044464828,2);
INSERT INTO "example_words" VALUES(-8894117028453506756,3);
INSERT INTO "example_words" VALUES(-8509245952868445593,3);
INSERT INTO "example_words" VALUES(-4355500373154057749,3);
INSERT INTO "example_words" VALUES(-1449294479054849797,3);
INSERT INTO "example_words" VALUES(-310114070177339684,3);
INSERT INTO "example_words" VALUES(1985794083308910440,3);
INSERT INTO "example_words" VALUES(3906640004251387736,3);
INSERT INTO "example_words" VALUES(4323820100044464828,3);
INSERT INTO "example_words" VALUES(-8509245952868445593,4);
INSERT INTO "example_words" VALUES(-1449294479054849797,4);
INSERT INTO "example_words" VALUES(-645322356728387550,4);
INSERT INTO "example_words" VALUES(408578015349509376,4);
INSERT INTO "example_words" VALUES(1985794083308910440,4);
INSERT INTO "example_words" VALUES(4323820100044464828,4);
INSERT INTO "example_words" VALUES(5662066352509820205,4);
INSERT INTO "example_words" VALUES(7559849092739715472,4);
INSERT INTO "example_words" VALUES(-8509245952868445593,5);
INSERT INTO "example_words" VALUES(-6101587277307951383,5);
INSERT INTO "example_words" VALUES(-1449294479054849797,5);
INSERT INTO "example_words" VALUES(1985794083308910440,5);
INSERT INTO "example_words" VALUES(3764947460906841710,5);
INSERT INTO "example_words" VALUES(4202565813816895330,5);
INSERT INTO "example_words" VALUES(4323820100044464828,5);
INSERT INTO "example_words" VALUES(8534392980649225592,5);
INSERT INTO "example_words" VALUES(-8509245952868445593,6);
INSERT INTO "example_words" VALUES(-6658325733172489716,6);
INSERT INTO "example_words" VALUES(-1449294479054849797,6);
INSERT INTO "example_words" VALUES(-1149626775512873398,6);
INSERT INTO "example_words" VALUES(1985794083308910440,6);
INSERT INTO "example_words" VALUES(4323820100044464828,6);
INSERT INTO "example_words" VALUES(7865863045232059487,6);
INSERT INTO "example_words" VALUES(8030002801686132820,6);
INSERT INTO "example_words" VALUES(-8509245952868445593,7);
INSERT INTO "example_words" VALUES(-1449294479054849797,7);
INSERT INTO "example_words" VALUES(-769685259210986774,7);
INSERT INTO "example_words" VALUES(1985794083308910440,7);
INSERT INTO "example_words" VALUES(3670390454801531643,7);
INSERT INTO "example_words" VALUES(4323820100044464828,7);
INSERT INTO "example_words" VALUES(4395273581043565156,7);
INSERT INTO "example_words" VALUES(-8509245952868445593,8);
INSERT INTO "example_words" VALUES(-5910262003159582694,8);
INSERT INTO "example_words" VALUES(-2360380193746473739,8);
INSERT INTO "example_words" VALUES(-1500262534884587438,8);
INSERT INTO "example_words" VALUES(-1449294479054849797,8);
INSERT INTO "example_words" VALUES(1307096375822215545,8);
INSERT INTO "example_words" VALUES(1985794083308910440,8);
INSERT INTO "example_words" VALUES(4323820100044464828,8);
INSERT INTO "example_words" VALUES(-8509245952868445593,9);
INSERT INTO "example_words" VALUES(-8017595017138103223,9);
INSERT INTO "example_words" VALUES(-6991370745116773905,9);
INSERT INTO "example_words" VALUES(-1449294479054849797,9);
INSERT INTO "example_words" VALUES(-734786585683079323,9);
INSERT INTO "example_words" VALUES(1985794083308910440,9);
INSERT INTO "example_words" VALUES(2713822329965308081,9);
INSERT INTO "example_words" VALUES(4323820100044464828,9);
INSERT INTO "example_words" VALUES(-8509245952868445593,10);
INSERT INTO "example_words" VALUES(-7082238935705591746,10);
INSERT INTO "example_words" VALUES(-1618613825657334022,10);
INSERT INTO "example_words" VALUES(-1449294479054849797,10);
INSERT INTO "example_words" VALUES(-1153758008607543257,10);
INSERT INTO "example_words" VALUES(1985794083308910440,10);
INSERT INTO "example_words" VALUES(4323820100044464828,10);
INSERT INTO "example_words" VALUES(8018313240363261177,10);
INSERT INTO "example_words" VALUES(-8509245952868445593,11);
INSERT INTO "example_words" VALUES(-6849089802395227356,11);
INSERT INTO "example_words" VALUES(-4188187432505402019,11);
INSERT INTO "example_words" VALUES(-1449294479054849797,11);
INSERT INTO "example_words" VALUES(-689627231781414149,11);
INSERT INTO "example_words" VALUES(1985794083308910440,11);
INSERT INTO "example_words" VALUES(4323820100044464828,11);
INSERT INTO "example_words" VALUES(-8509245952868445593,12);
INSERT INTO "example_words" VALUES(-4616706396471475282,12);
INSERT INTO "example_words" VALUES(-4141443461462078490,12);
INSERT INTO "example_words" VALUES(-2873167910152255257,12);
INSERT INTO "example_words" VALUES(-1449294479054849797,12);
INSERT INTO "example_words" VALUES(1985794083308910440,12);
INSERT INTO "example_words" VALUES(4323820100044464828,12);
INSERT INTO "example_words" VALUES(-8509245952868445593,13);
INSERT INTO "example_words" VALUES(-2449769968552435487,13);
INSERT INTO "example_words" VALUES(-1449294479054849797,13);
INSERT INTO "example_words" VALUES(1985794083308910440,13);
INSERT INTO "example_words" VALUES(3166625589576119849,13);
INSERT INTO "example_words" VALUES(4323820100044464828,13);
INSERT INTO "example_words" VALUES(4423519128321947586,13);
INSERT INTO "example_words" VALUES(5881694254414025631,13);
INSERT INTO "example_words" VALUES(-8509245952868445593,14);
INSERT INTO "example_words" VALUES(-1449294479054849797,14);
INSERT INTO "example_words" VALUES(1985794083308910440,14);
INSERT INTO "example_words" VALUES(3900588446007921335,14);
INSERT INTO "example_words" VALUES(4323820100044464828,14);
INSERT INTO "example_words" VALUES(6304176588893457338,14);
INSERT INTO "example_words" VALUES(8337635403919818137,14);
INSERT INTO "example_words" VALUES(-9094784436625101962,15);
INSERT INTO "example_words" VALUES(-8509245952868445593,15);
INSERT INTO "example_words" VALUES(-8203773206297079738,15);
INSERT INTO "example_words" VALUES(-1449294479054849797,15);
INSERT INTO "example_words" VALUES(37406833234764546,15);
INSERT INTO "example_words" VALUES(1861317766942677893,15);
INSERT INTO "example_words" VALUES(1985794083308910440,15);
INSERT INTO "example_words" VALUES(4323820100044464828,15);
INSERT INTO "example_words" VALUES(-8509245952868445593,16);
INSERT INTO "example_words" VALUES(-3583739805156578737,16);
INSERT INTO "example_words" VALUES(-2143980578524641093,16);
INSERT INTO "example_words" VALUES(-1449294479054849797,16);
INSERT INTO "example_words" VALUES(1985794083308910440,16);
INSERT INTO "example_words" VALUES(4323820100044464828,16);
INSERT INTO "example_words" VALUES(4763364492602076475,16);
INSERT INTO "example_words" VALUES(6703403647487668265,16);
INSERT INTO "example_words" VALUES(-8509245952868445593,17);
INSERT INTO "example_words" VALUES(-4599391941066201835,17);
INSERT INTO "example_words" VALUES(-1449294479054849797,17);
INSERT INTO "example_words" VALUES(437363208924278320,17);
INSERT INTO "example_words" VALUES(1985794083308910440,17);
INSERT INTO "example_words" VALUES(4323820100044464828,17);
INSERT INTO "example_words" VALUES(4333433550293920870,17);
INSERT INTO "example_words" VALUES(5365544087526335687,17);
INSERT INTO "example_words" VALUES(-8509245952868445593,18);
INSERT INTO "example_words" VALUES(-4902359524920025320,18);
INSERT INTO "example_words" VALUES(-2971711615939491208,18);
INSERT INTO "example_words" VALUES(-1449294479054849797,18);
INSERT INTO "example_words" VALUES(-1195766102287680901,18);
INSERT INTO "example_words" VALUES(1985794083308910440,18);
INSERT INTO "example_words" VALUES(4323820100044464828,18);
INSERT INTO "example_words" VALUES(-8509245952868445593,19);
INSERT INTO "example_words" VALUES(-4776313744831506909,19);
INSERT INTO "example_words" VALUES(-3630577916114931408,19);
INSERT INTO "example_words" VALUES(-1449294479054849797,19);
INSERT INTO "example_words" VALUES(1985794083308910440,19);
INSERT INTO "example_words" VALUES(4323820100044464828,19);
INSERT INTO "example_words" VALUES(5168388067966267980,19);
INSERT INTO "example_words" VALUES(-8509245952868445593,20);
INSERT INTO "example_words" VALUES(-6218082119864551558,20);
INSERT INTO "example_words" VALUES(-6011263940672710167,20);
INSERT INTO "example_words" VALUES(-5421877982961146569,20);
INSERT INTO "example_words" VALUES(-1449294479054849797,20);
INSERT INTO "example_words" VALUES(1985794083308910440,20);
INSERT INTO "example_words" VALUES(4323820100044464828,20);
INSERT INTO "example_words" VALUES(7477038703044250145,20);
INSERT INTO "example_words" VALUES(-8509245952868445593,21);
INSERT INTO "example_words" VALUES(-6363510773909861846,21);
INSERT INTO "example_words" VALUES(-5813670837103584942,21);
INSERT INTO "example_words" VALUES(-1449294479054849797,21);
INSERT INTO "example_words" VALUES(1185276048226268285,21);
INSERT INTO "example_words" VALUES(1985794083308910440,21);
INSERT INTO "example_words" VALUES(3335333914570230474,21);
INSERT INTO "example_words" VALUES(4323820100044464828,21);
INSERT INTO "example_words" VALUES(-8509245952868445593,22);
INSERT INTO "example_words" VALUES(-5458899285920933041,22);
INSERT INTO "example_words" VALUES(-5020404829371164218,22);
INSERT INTO "example_words" VALUES(-1613928518932424972,22);
INSERT INTO "example_words" VALUES(-1477590248181053766,22);
INSERT INTO "example_words" VALUES(-1449294479054849797,22);
INSERT INTO "example_words" VALUES(1985794083308910440,22);
INSERT INTO "example_words" VALUES(4323820100044464828,22);
INSERT INTO "example_words" VALUES(-8509245952868445593,23);
INSERT INTO "example_words" VALUES(-4525871141116862892,23);
INSERT INTO "example_words" VALUES(-3519805112768246348,23);
INSERT INTO "example_words" VALUES(-1449294479054849797,23);
INSERT INTO "example_words" VALUES(233628262112136329,23);
INSERT INTO "example_words" VALUES(1985794083308910440,23);
INSERT INTO "example_words" VALUES(4323820100044464828,23);
INSERT INTO "example_words" VALUES(6616352910054522624,23);
INSERT INTO "example_words" VALUES(-8509245952868445593,24);
INSERT INTO "example_words" VALUES(-3617849804677031642,24);
INSERT INTO "example_words" VALUES(-1449294479054849797,24);
INSERT INTO "example_words" VALUES(1985794083308910440,24);
INSERT INTO "example_words" VALUES(2047797578996900505,24);
INSERT INTO "example_words" VALUES(4323820100044464828,24);
INSERT INTO "example_words" VALUES(6881842072347513485,24);
INSERT INTO "example_words" VALUES(8916570760907911523,24);
INSERT INTO "example_words" VALUES(-8509245952868445593,25);
INSERT INTO "example_words" VALUES(-1449294479054849797,25);
INSERT INTO "example_words" VALUES(684650966445871232,25);
INSERT INTO "example_words" VALUES(1534069415453297913,25);
INSERT INTO "example_words" VALUES(1985794083308910440,25);
INSERT INTO "example_words" VALUES(4323820100044464828,25);
INSERT INTO "example_words" VALUES(4996780875585312247,25);
INSERT INTO "example_words" VALUES(6074888797576061002,25);
INSERT INTO "example_words" VALUES(-8509245952868445593,26);
INSERT INTO "example_words" VALUES(-8201983299784942837,26);
INSERT INTO "example_words" VALUES(-1449294479054849797,26);
INSERT INTO "example_words" VALUES(1985794083308910440,26);
INSERT INTO "example_words" VALUES(2557291856192780148,26);
INSERT INTO "example_words" VALUES(2580675088787852974,26);
INSERT INTO "example_words" VALUES(4323820100044464828,26);
INSERT INTO "example_words" VALUES(8986742548108512846,26);
INSERT INTO "example_words" VALUES(-8509245952868445593,27);
INSERT INTO "example_words" VALUES(-4364729078006517773,27);
INSERT INTO "example_words" VALUES(-2987043640845927502,27);
INSERT INTO "example_words" VALUES(-1449294479054849797,27);
INSERT INTO "example_words" VALUES(-998932449112341508,27);
INSERT INTO "example_words" VALUES(1985794083308910440,27);
INSERT INTO "example_words" VALUES(4323820100044464828,27);
INSERT INTO "example_words" VALUES(8411090437944720690,27);
INSERT INTO "example_words" VALUES(-8509245952868445593,28);
INSERT INTO "example_words" VALUES(-5717043525138593647,28);
INSERT INTO "example_words" VALUES(-2540905958316361355,28);
INSERT INTO "example_words" VALUES(-1449294479054849797,28);
INSERT INTO "example_words" VALUES(856544649456428240,28);
INSERT INTO "example_words" VALUES(1985794083308910440,28);
INSERT INTO "example_words" VALUES(4323820100044464828,28);
INSERT INTO "example_words" VALUES(4613831578378790323,28);
INSERT INTO "example_words" VALUES(-8509245952868445593,29);
INSERT INTO "example_words" VALUES(-4482483857235862529,29);
INSERT INTO "example_words" VALUES(-1449294479054849797,29);
INSERT INTO "example_words" VALUES(1985794083308910440,29);
INSERT INTO "example_words" VALUES(2130007628100971630,29);
INSERT INTO "example_words" VALUES(4323820100044464828,29);
INSERT INTO "example_words" VALUES(5127708449568851867,29);
INSERT INTO "example_words" VALUES(5487487756995338047,29);
INSERT INTO "example_words" VALUES(-8509245952868445593,30);
INSERT INTO "example_words" VALUES(-5705484368736749542,30);
INSERT INTO "example_words" VALUES(-1449294479054849797,30);
INSERT INTO "example_words" VALUES(-680376546817618222,30);
INSERT INTO "example_words" VALUES(1985794083308910440,30);
INSERT INTO "example_words" VALUES(4323820100044464828,30);
INSERT INTO "example_words" VALUES(6275769899012840292,30);
INSERT INTO "example_words" VALUES(6490219247432860325,30);
INSERT INTO "example_words" VALUES(-8509245952868445593,31);
INSERT INTO "example_words" VALUES(-7979414972345702553,31);
INSERT INTO "example_words" VALUES(-5054005362058660756,31);
INSERT INTO "example_words" VALUES(-1449294479054849797,31);
INSERT INTO "example_words" VALUES(1985794083308910440,31);
INSERT INTO "example_words" VALUES(4323820100044464828,31);
INSERT INTO "example_words" VALUES(4463229073611138101,31);
INSERT INTO "example_words" VALUES(5832001743602677289,31);
INSERT INTO "example_words" VALUES(-8842715870737442441,32);
INSERT INTO "example_words" VALUES(-8509245952868445593,32);
INSERT INTO "example_words" VALUES(-7664466732036789288,32);
INSERT INTO "example_words" VALUES(-5297176638961492892,32);
INSERT INTO "example_words" VALUES(-3064047183929257720,32);
INSERT INTO "example_words" VALUES(-1449294479054849797,32);
INSERT INTO "example_words" VALUES(1985794083308910440,32);
INSERT INTO "example_words" VALUES(4323820100044464828,32);
INSERT INTO "example_words" VALUES(-8509245952868445593,33);
INSERT INTO "example_words" VALUES(-3993310711851283569,33);
INSERT INTO "example_words" VALUES(-3940189586999163858,33);
INSERT INTO "example_words" VALUES(-1449294479054849797,33);
INSERT INTO "example_words" VALUES(504128396164420868,33);
INSERT INTO "example_words" VALUES(1985794083308910440,33);
INSERT INTO "example_words" VALUES(4323820100044464828,33);
INSERT INTO "example_words" VALUES(7316896970656613520,33);
INSERT INTO "example_words" VALUES(-8509245952868445593,34);
INSERT INTO "example_words" VALUES(-3877395441653128465,34);
INSERT INTO "example_words" VALUES(-1449294479054849797,34);
INSERT INTO "example_words" VALUES(976016745942927564,34);
INSERT INTO "example_words" VALUES(1985794083308910440,34);
INSERT INTO "example_words" VALUES(4323820100044464828,34);
INSERT INTO "example_words" VALUES(4658465129325979523,34);
INSERT INTO "example_words" VALUES(5664352681428944097,34);
INSERT INTO "example_words" VALUES(-8790346892896198085,35);
INSERT INTO "example_words" VALUES(-8509245952868445593,35);
INSERT INTO "example_words" VALUES(-5534709402856800632,35);
INSERT INTO "example_words" VALUES(-5300961450903901969,35);
INSERT INTO "example_words" VALUES(-1449294479054849797,35);
INSERT INTO "example_words" VALUES(1965754227935724561,35);
INSERT INTO "example_words" VALUES(1985794083308910440,35);
INSERT INTO "example_words" VALUES(4323820100044464828,35);
INSERT INTO "example_words" VALUES(-8509245952868445593,36);
INSERT INTO "example_words" VALUES(-2266448359080978244,36);
INSERT INTO "example_words" VALUES(-2203629464858694921,36);
INSERT INTO "example_words" VALUES(-1449294479054849797,36);
INSERT INTO "example_words" VALUES(-1329860453508027726,36);
INSERT INTO "example_words" VALUES(1985794083308910440,36);
INSERT INTO "example_words" VALUES(4323820100044464828,36);
INSERT INTO "example_words" VALUES(4403450066185940241,36);
INSERT INTO "example_words" VALUES(-8509245952868445593,37);
INSERT INTO "example_words" VALUES(-5304596696151779447,37);
INSERT INTO "example_words" VALUES(-3355545180694891942,37);
INSERT INTO "example_words" VALUES(-2133492459909888978,37);
INSERT INTO "example_words" VALUES(-1449294479054849797,37);
INSERT INTO "example_words" VALUES(1622550612320651416,37);
INSERT INTO "example_words" VALUES(1985794083308910440,37);
INSERT INTO "example_words" VALUES(4323820100044464828,37);
INSERT INTO "example_words" VALUES(-8509245952868445593,38);
INSERT INTO "example_words" VALUES(-3455836586525552089,38);
INSERT INTO "example_words" VALUES(-1449294479054849797,38);
INSERT INTO "example_words" VALUES(-664802393051685890,38);
INSERT INTO "example_words" VALUES(-250686360913313273,38);
INSERT INTO "example_words" VALUES(1843198474460443304,38);
INSERT INTO "example_words" VALUES(1985794083308910440,38);
INSERT INTO "example_words" VALUES(4323820100044464828,38);
INSERT INTO "example_words" VALUES(-8509245952868445593,39);
INSERT INTO "example_words" VALUES(-3804987027582467396,39);
INSERT INTO "example_words" VALUES(-3150574914079743000,39);
INSERT INTO "example_words" VALUES(-2962705167215322281,39);
INSERT INTO "example_words" VALUES(-1449294479054849797,39);
INSERT INTO "example_words" VALUES(-1232275165648895767,39);
INSERT INTO "example_words" VALUES(1985794083308910440,39);
INSERT INTO "example_words" VALUES(4323820100044464828,39);
INSERT INTO "example_words" VALUES(-8509245952868445593,40);
INSERT INTO "example_words" VALUES(-6654256905542195615,40);
INSERT INTO "example_words" VALUES(-4088665912885515647,40);
INSERT INTO "example_words" VALUES(-1449294479054849797,40);
INSERT INTO "example_words" VALUES(-1137395381708739255,40);
INSERT INTO "example_words" VALUES(1985794083308910440,40);
INSERT INTO "example_words" VALUES(4011728464124087275,40);
INSERT INTO "example_words" VALUES(4323820100044464828,40);
INSERT INTO "example_words" VALUES(-8509245952868445593,41);
INSERT INTO "example_words" VALUES(-3228750726936971833,41);
INSERT INTO "example_words" VALUES(-2439273489599554871,41);
INSERT INTO "example_words" VALUES(-2429032478096479078,41);
INSERT INTO "example_words" VALUES(-1449294479054849797,41);
INSERT INTO "example_words" VALUES(1089279278636058892,41);
INSERT INTO "example_words" VALUES(1985794083308910440,41);
INSERT INTO "example_words" VALUES(4323820100044464828,41);
INSERT INTO "example_words" VALUES(-8509245952868445593,42);
INSERT INTO "example_words" VALUES(-8124337805522789842,42);
INSERT INTO "example_words" VALUES(-1449294479054849797,42);
INSERT INTO "example_words" VALUES(1087912683876468495,42);
INSERT INTO "example_words" VALUES(1985794083308910440,42);
INSERT INTO "example_words" VALUES(4323820100044464828,42);
INSERT INTO "example_words" VALUES(4898743844639039498,42);
INSERT INTO "example_words" VALUES(7589930795406230357,42);
INSERT INTO "example_words" VALUES(-8509245952868445593,43);
INSERT INTO "example_words" VALUES(-8348563963840351922,43);
INSERT INTO "example_words" VALUES(-1449294479054849797,43);
INSERT INTO "example_words" VALUES(1168256042359720317,43);
INSERT INTO "example_words" VALUES(1832332576831872079,43);
INSERT INTO "example_words" VALUES(1985794083308910440,43);
INSERT INTO "example_words" VALUES(4323820100044464828,43);
INSERT INTO "example_words" VALUES(4538331612511526059,43);
INSERT INTO "example_words" VALUES(-8509245952868445593,44);
INSERT INTO "example_words" VALUES(-7885760528009575824,44);
INSERT INTO "example_words" VALUES(-1449294479054849797,44);
INSERT INTO "example_words" VALUES(-95618016736296745,44);
INSERT INTO "example_words" VALUES(314925233371043934,44);
INSERT INTO "example_words" VALUES(1985794083308910440,44);
INSERT INTO "example_words" VALUES(4323820100044464828,44);
INSERT INTO "example_words" VALUES(8864131484891132945,44);
INSERT INTO "example_words" VALUES(-8901434197129865700,45);
INSERT INTO "example_words" VALUES(-8509245952868445593,45);
INSERT INTO "example_words" VALUES(-4656572269214337218,45);
INSERT INTO "example_words" VALUES(-1449294479054849797,45);
INSERT INTO "example_words" VALUES(787728862471757598,45);
INSERT INTO "example_words" VALUES(1985794083308910440,45);
INSERT INTO "example_words" VALUES(4148480689179167499,45);
INSERT INTO "example_words" VALUES(4323820100044464828,45);
INSERT INTO "example_words" VALUES(-8509245952868445593,46);
INSERT INTO "example_words" VALUES(-7238849835542882434,46);
INSERT INTO "example_words" VALUES(-2676369842034352727,46);
INSERT INTO "example_words" VALUES(-1765813038342664573,46);
INSERT INTO "example_words" VALUES(-1449294479054849797,46);
INSERT INTO "example_words" VALUES(-703394828177397723,46);
INSERT INTO "example_words" VALUES(1985794083308910440,46);
INSERT INTO "example_words" VALUES(4323820100044464828,46);
INSERT INTO "example_words" VALUES(-8509245952868445593,47);
INSERT INTO "example_words" VALUES(-2263713840944638241,47);
INSERT INTO "example_words" VALUES(-1449294479054849797,47);
INSERT INTO "example_words" VALUES(270905917126764068,47);
INSERT INTO "example_words" VALUES(1985794083308910440,47);
INSERT INTO "example_words" VALUES(3228060586146289640,47);
INSERT INTO "example_words" VALUES(4323820100044464828,47);
INSERT INTO "example_words" VALUES(6673594604531989697,47);
INSERT INTO "example_words" VALUES(-8509245952868445593,48);
INSERT INTO "example_words" VALUES(-3738952565342231840,48);
INSERT INTO "example_words" VALUES(-3215077039812759238,48);
INSERT INTO "example_words" VALUES(-1517403063275800189,48);
INSERT INTO "example_words" VALUES(-1449294479054849797,48);
INSERT INTO "example_words" VALUES(1985794083308910440,48);
INSERT INTO "example_words" VALUES(4323820100044464828,48);
INSERT INTO "example_words" VALUES(5544357060447074596,48);
INSERT INTO "example_words" VALUES(-8626051989098498219,49);
INSERT INTO "example_words" VALUES(-8509245952868445593,49);
INSERT INTO "example_words" VALUES(-2621281292390992363,49);
INSERT INTO "example_words" VALUES(-1449294479054849797,49);
INSERT INTO "example_words" VALUES(-1334676247670934437,49);
INSERT INTO "example_words" VALUES(1985794083308910440,49);
INSERT INTO "example_words" VALUES(4323820100044464828,49);
INSERT INTO "example_words" VALUES(6000493857785985181,49);
INSERT INTO "example_words" VALUES(-8509245952868445593,50);
INSERT INTO "example_words" VALUES(-7308159376610622013,50);
INSERT INTO "example_words" VALUES(-5221593477319485273,50);
INSERT INTO "example_words" VALUES(-1449294479054849797,50);
INSERT INTO "example_words" VALUES(453821689701278055,50);
INSERT INTO "example_words" VALUES(1985794083308910440,50);
INSERT INTO "example_words" VALUES(4323820100044464828,50);
INSERT INTO "example_words" VALUES(6927978145022886592,50);
INSERT INTO "example_words" VALUES(-8509245952868445593,51);
INSERT INTO "example_words" VALUES(-5251417768660323180,51);
INSERT INTO "example_words" VALUES(-5123031662168559764,51);
INSERT INTO "example_words" VALUES(-1449294479054849797,51);
INSERT INTO "example_words" VALUES(1985794083308910440,51);
INSERT INTO "example_words" VALUES(4323820100044464828,51);
INSERT INTO "example_words" VALUES(7142183981462103068,51);
INSERT INTO "example_words" VALUES(9026165412884602459,51);
INSERT INTO "example_words" VALUES(-8574174523437072600,52);
INSERT INTO "example_words" VALUES(-8509245952868445593,52);
INSERT INTO "example_words" VALUES(-2562135581806132686,52);
INSERT INTO "example_words" VALUES(-1449294479054849797,52);
INSERT INTO "example_words" VALUES(-513392199594528651,52);
INSERT INTO "example_words" VALUES(1985794083308910440,52);
INSERT INTO "example_words" VALUES(4323820100044464828,52);
INSERT INTO "example_words" VALUES(5254755409866827600,52);
INSERT INTO "example_words" VALUES(-8509245952868445593,53);
INSERT INTO "example_words" VALUES(-3366648488409719686,53);
INSERT INTO "example_words" VALUES(-1449294479054849797,53);
INSERT INTO "example_words" VALUES(-1251777141570678079,53);
INSERT INTO "example_words" VALUES(1985794083308910440,53);
INSERT INTO "example_words" VALUES(2198597236976463561,53);
INSERT INTO "example_words" VALUES(4323820100044464828,53);
INSERT INTO "example_words" VALUES(6972705402289804098,53);
INSERT INTO "example_words" VALUES(-8509245952868445593,54);
INSERT INTO "example_words" VALUES(-6120445107588634285,54);
INSERT INTO "example_words" VALUES(-1449294479054849797,54);
INSERT INTO "example_words" VALUES(760840833840082146,54);
INSERT INTO "example_words" VALUES(1985794083308910440,54);
INSERT INTO "example_words" VALUES(4323820100044464828,54);
INSERT INTO "example_words" VALUES(5749913539039386875,54);
INSERT INTO "example_words" VALUES(-8509245952868445593,55);
INSERT INTO "example_words" VALUES(-8412402749364668499,55);
INSERT INTO "example_words" VALUES(-5469034313237583365,55);
INSERT INTO "example_words" VALUES(-2844225810573276295,55);
INSERT INTO "example_words" VALUES(-1449294479054849797,55);
INSERT INTO "example_words" VALUES(294154472986917751,55);
INSERT INTO "example_words" VALUES(1985794083308910440,55);
INSERT INTO "example_words" VALUES(4323820100044464828,55);
INSERT INTO "example_words" VALUES(-8939495103441036530,56);
INSERT INTO "example_words" VALUES(-8794826702603456593,56);
INSERT INTO "example_words" VALUES(-8509245952868445593,56);
INSERT INTO "example_words" VALUES(-2950005501546829764,56);
INSERT INTO "example_words" VALUES(-1449294479054849797,56);
INSERT INTO "example_words" VALUES(1461476783153665007,56);
INSERT INTO "example_words" VALUES(1985794083308910440,56);
INSERT INTO "example_words" VALUES(4323820100044464828,56);
INSERT INTO "example_words" VALUES(-8509245952868445593,57);
INSERT INTO "example_words" VALUES(-5699408546587541223,57);
INSERT INTO "example_words" VALUES(-1449294479054849797,57);
INSERT INTO "example_words" VALUES(1814392820417519761,57);
INSERT INTO "example_words" VALUES(1985794083308910440,57);
INSERT INTO "example_words" VALUES(3152774937352156198,57);
INSERT INTO "example_words" VALUES(4323820100044464828,57);
INSERT INTO "example_words" VALUES(6449898865046924067,57);
INSERT INTO "example_words" VALUES(-8509245952868445593,58);
INSERT INTO "example_words" VALUES(-4807575550704768342,58);
INSERT INTO "example_words" VALUES(-4559918321175079985,58);
INSERT INTO "example_words" VALUES(-3096650467140390462,58);
INSERT INTO "example_words" VALUES(-1449294479054849797,58);
INSERT INTO "example_words" VALUES(1985794083308910440,58);
INSERT INTO "example_words" VALUES(4323820100044464828,58);
INSERT INTO "example_words" VALUES(7001872697115089053,58);
INSERT INTO "example_words" VALUES(-8509245952868445593,59);
INSERT INTO "example_words" VALUES(-6911743011388860746,59);
INSERT INTO "example_words" VALUES(-6819956741538018912,59);
INSERT INTO "example_words" VALUES(-1449294479054849797,59);
INSERT INTO "example_words" VALUES(1985794083308910440,59);
INSERT INTO "example_words" VALUES(4126855469740356012,59);
INSERT INTO "example_words" VALUES(4323820100044464828,59);
INSERT INTO "example_words" VALUES(6958101362203717612,59);
INSERT INTO "example_words" VALUES(-8509245952868445593,60);
INSERT INTO "example_words" VALUES(-8052140868237334820,60);
INSERT INTO "example_words" VALUES(-1449294479054849797,60);
INSERT INTO "example_words" VALUES(-732612221293885187,60);
INSERT INTO "example_words" VALUES(1985794083308910440,60);
INSERT INTO "example_words" VALUES(4323820100044464828,60);
INSERT INTO "example_words" VALUES(8556354768426056581,60);
INSERT INTO "example_words" VALUES(-8509245952868445593,61);
INSERT INTO "example_words" VALUES(-1449294479054849797,61);
INSERT INTO "example_words" VALUES(-356346043137566862,61);
INSERT INTO "example_words" VALUES(1985794083308910440,61);
INSERT INTO "example_words" VALUES(4323820100044464828,61);
INSERT INTO "example_words" VALUES(5571090344426654182,61);
INSERT INTO "example_words" VALUES(6264374886699657798,61);
INSERT INTO "example_words" VALUES(6725183030205514166,61);
INSERT INTO "example_words" VALUES(-8509245952868445593,62);
INSERT INTO "example_words" VALUES(-1449294479054849797,62);
INSERT INTO "example_words" VALUES(392823308744491699,62);
INSERT INTO "example_words" VALUES(1103329294050484426,62);
INSERT INTO "example_words" VALUES(1985794083308910440,62);
INSERT INTO "example_words" VALUES(4323820100044464828,62);
INSERT INTO "example_words" VALUES(5466658359823837878,62);
INSERT INTO "example_words" VALUES(-8509245952868445593,63);
INSERT INTO "example_words" VALUES(-8357817969451045930,63);
INSERT INTO "example_words" VALUES(-8013051879943386300,63);
INSERT INTO "example_words" VALUES(-6536503870240314047,63);
INSERT INTO "example_words" VALUES(-2448641119562487566,63);
INSERT INTO "example_words" VALUES(-1449294479054849797,63);
INSERT INTO "example_words" VALUES(1985794083308910440,63);
INSERT INTO "example_words" VALUES(4323820100044464828,63);
INSERT INTO "example_words" VALUES(-8892950250296953123,64);
INSERT INTO "example_words" VALUES(-8509245952868445593,64);
INSERT INTO "example_words" VALUES(-4993518516020059024,64);
INSERT INTO "example_words" VALUES(-2813906866305746070,64);
INSERT INTO "example_words" VALUES(-1449294479054849797,64);
INSERT INTO "example_words" VALUES(1985794083308910440,64);
INSERT INTO "example_words" VALUES(4323820100044464828,64);
INSERT INTO "example_words" VALUES(5149065793167520159,64);
INSERT INTO "example_words" VALUES(-8509245952868445593,65);
INSERT INTO "example_words" VALUES(-1449294479054849797,65);
INSERT INTO "example_words" VALUES(1257134995626560136,65);
INSERT INTO "example_words" VALUES(1985794083308910440,65);
INSERT INTO "example_words" VALUES(2422054792727975900,65);
INSERT INTO "example_words" VALUES(2901901029219880941,65);
INSERT INTO "example_words" VALUES(4323820100044464828,65);
INSERT INTO "example_words" VALUES(7690130423376865655,65);
INSERT INTO "example_words" VALUES(-8509245952868445593,66);
INSERT INTO "example_words" VALUES(-1449294479054849797,66);
INSERT INTO "example_words" VALUES(1373449770966643842,66);
INSERT INTO "example_words" VALUES(1985794083308910440,66);
INSERT INTO "example_words" VALUES(2886042790909533393,66);
INSERT INTO "example_words" VALUES(4323820100044464828,66);
INSERT INTO "example_words" VALUES(5273979320094591943,66);
INSERT INTO "example_words" VALUES(6032257329910669931,66);
INSERT INTO "example_words" VALUES(-8509245952868445593,67);
INSERT INTO "example_words" VALUES(-6472127351550630320,67);
INSERT INTO "example_words" VALUES(-1449294479054849797,67);
INSERT INTO "example_words" VALUES(1985794083308910440,67);
INSERT INTO "example_words" VALUES(2327113605486617064,67);
INSERT INTO "example_words" VALUES(4323820100044464828,67);
INSERT INTO "example_words" VALUES(6505049244176491800,67);
INSERT INTO "example_words" VALUES(7865062333551348833,67);
INSERT INTO "example_words" VALUES(-8509245952868445593,68);
INSERT INTO "example_words" VALUES(-6795713136287676767,68);
INSERT INTO "example_words" VALUES(-5119299037811173251,68);
INSERT INTO "example_words" VALUES(-4143772866840351401,68);
INSERT INTO "example_words" VALUES(-2848656980277129377,68);
INSERT INTO "example_words" VALUES(-1449294479054849797,68);
INSERT INTO "example_words" VALUES(1985794083308910440,68);
INSERT INTO "example_words" VALUES(4323820100044464828,68);
INSERT INTO "example_words" VALUES(-8509245952868445593,69);
INSERT INTO "example_words" VALUES(-4295384743402308097,69);
INSERT INTO "example_words" VALUES(-1449294479054849797,69);
INSERT INTO "example_words" VALUES(1985794083308910440,69);
INSERT INTO "example_words" VALUES(3242528932773715567,69);
INSERT INTO "example_words" VALUES(3857034460191890810,69);
INSERT INTO "example_words" VALUES(4323820100044464828,69);
INSERT INTO "example_words" VALUES(6004939767507958497,69);
INSERT INTO "example_words" VALUES(-8960851197327328558,70);
INSERT INTO "example_words" VALUES(-8509245952868445593,70);
INSERT INTO "example_words" VALUES(-1449294479054849797,70);
INSERT INTO "example_words" VALUES(-13080735619145745,70);
INSERT INTO "example_words" VALUES(1985794083308910440,70);
INSERT INTO "example_words" VALUES(3612650871241617626,70);
INSERT INTO "example_words" VALUES(4323820100044464828,70);
INSERT INTO "example_words" VALUES(-8509245952868445593,71);
INSERT INTO "example_words" VALUES(-1908833137584600516,71);
INSERT INTO "example_words" VALUES(-1779855983789709511,71);
INSERT INTO "example_words" VALUES(-1449294479054849797,71);
INSERT INTO "example_words" VALUES(706170436598408869,71);
INSERT INTO "example_words" VALUES(1985794083308910440,71);
INSERT INTO "example_words" VALUES(4323820100044464828,71);
INSERT INTO "example_words" VALUES(7896342817368829232,71);
INSERT INTO "example_words" VALUES(-8509245952868445593,72);
INSERT INTO "example_words" VALUES(-7497343748751878727,72);
INSERT INTO "example_words" VALUES(-2269261683720343995,72);
INSERT INTO "example_words" VALUES(-1449294479054849797,72);
INSERT INTO "example_words" VALUES(-1210837018893367568,72);
INSERT INTO "example_words" VALUES(1507150538760739830,72);
INSERT INTO "example_words" VALUES(1985794083308910440,72);
INSERT INTO "example_words" VALUES(4323820100044464828,72);
INSERT INTO "example_words" VALUES(-8509245952868445593,73);
INSERT INTO "example_words" VALUES(-7583737272159948917,73);
INSERT INTO "example_words" VALUES(-1449294479054849797,73);
INSERT INTO "example_words" VALUES(749990995394473039,73);
INSERT INTO "example_words" VALUES(1985794083308910440,73);
INSERT INTO "example_words" VALUES(2565364826130726524,73);
INSERT INTO "example_words" VALUES(4323820100044464828,73);
INSERT INTO "example_words" VALUES(9206964023046222511,73);
INSERT INTO "example_words" VALUES(-8509245952868445593,74);
INSERT INTO "example_words" VALUES(-6224109377136639417,74);
INSERT INTO "example_words" VALUES(-1471699432239753107,74);
INSERT INTO "example_words" VALUES(-1449294479054849797,74);
INSERT INTO "example_words" VALUES(-897355742436447000,74);
INSERT INTO "example_words" VALUES(1985794083308910440,74);
INSERT INTO "example_words" VALUES(4323820100044464828,74);
INSERT INTO "example_words" VALUES(5713143447286315596,74);
INSERT INTO "example_words" VALUES(-8509245952868445593,75);
INSERT INTO "example_words" VALUES(-5670297984071029965,75);
INSERT INTO "example_words" VALUES(-4086455346889835553,75);
INSERT INTO "example_words" VALUES(-1449294479054849797,75);
INSERT INTO "example_words" VALUES(56182705422947042,75);
INSERT INTO "example_words" VALUES(1985794083308910440,75);
INSERT INTO "example_words" VALUES(4323820100044464828,75);
INSERT INTO "example_words" VALUES(6167407133041610567,75);
INSERT INTO "example_words" VALUES(-8509245952868445593,76);
INSERT INTO "example_words" VALUES(-3546839333720762790,76);
INSERT INTO "example_words" VALUES(-1449294479054849797,76);
INSERT INTO "example_words" VALUES(-1280674481169184129,76);
INSERT INTO "example_words" VALUES(1174114229410469857,76);
INSERT INTO "example_words" VALUES(1985794083308910440,76);
INSERT INTO "example_words" VALUES(4323820100044464828,76);
INSERT INTO "example_words" VALUES(4941471136541794742,76);
INSERT INTO "example_words" VALUES(-8509245952868445593,77);
INSERT INTO "example_words" VALUES(-7283908800514677794,77);
INSERT INTO "example_words" VALUES(-5899704232667831471,77);
INSERT INTO "example_words" VALUES(-1449294479054849797,77);
INSERT INTO "example_words" VALUES(1985794083308910440,77);
INSERT INTO "example_words" VALUES(2771762077178908295,77);
INSERT INTO "example_words" VALUES(3992082879078394397,77);
INSERT INTO "example_words" VALUES(4323820100044464828,77);
CREATE TABLE examples (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	extraction_id TEXT NOT NULL, 
	tenant TEXT NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT examples_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE, 
	CONSTRAINT examples_extraction_id_key UNIQUE (extraction_id)
);
INSERT INTO "examples" VALUES(1,'0663e6dc3b804a70532c7fd1d76c40f1','acme','bill');
INSERT INTO "examples" VALUES(2,'0663e6dc5e9c3751ef61d102f2454d21','acme','parcel');
INSERT INTO "examples" VALUES(3,'0663e6dc5ec70729e74cc2eb97b53f06','acme','parcel');
INSERT INTO "examples" VALUES(4,'0663e6dc5edab56edbb4f07a35f2482b','acme','parcel');
INSERT INTO "examples" VALUES(5,'0663e6dc5ef1aaae9183d0384338f43a','acme','parcel');
INSERT INTO "examples" VALUES(6,'0663e6dc5f0591d98aceaa18cb776ee0','acme','parcel');
INSERT INTO "examples" VALUES(7,'0663e6dc5f14feb68505e3ef086654b4','acme','parcel');
INSERT INTO "examples" VALUES(8,'0663e6dc5f2199e58f6c2b2e064f7e4c','acme','parcel');
INSERT INTO "examples" VALUES(9,'0663e6dc5f317e83922d9ce0dcfd8d14','acme','parcel');
INSERT INTO "examples" VALUES(10,'0663e6dc5f3ee567822d48d45a30af5c','acme','parcel');
INSERT INTO "examples" VALUES(11,'0663e6dc5f490e41a0b556ffbc993ca2','acme','parcel');
INSERT INTO "examples" VALUES(12,'0663e6dc5f5507eaad57c90197762858','acme','parcel');
INSERT INTO "examples" VALUES(13,'0663e6dc5f72f3b23239bb9513c16832','acme','parcel');
INSERT INTO "examples" VALUES(14,'0663e6dc5f81e69c18f80f9d7755a406','acme','parcel');
INSERT INTO "examples" VALUES(15,'0663e6dc5f9efc96f8385df74faba0b7','acme','parcel');
INSERT INTO "examples" VALUES(16,'0663e6dc5fa7fb3b122ffd65c401df24','acme','parcel');
INSERT INTO "examples" VALUES(17,'0663e6dc5fafacda8e553d41587f6e48','acme','parcel');
INSERT INTO "examples" VALUES(18,'0663e6dc5fb8a13b7c838372669c5820','acme','parcel');
INSERT INTO "examples" VALUES(19,'0663e6dc5fc22ebdd31611fab7fd76ef','acme','parcel');
INSERT INTO "examples" VALUES(20,'0663e6dc5fe067a20053003c8643cbb8','acme','parcel');
INSERT INTO "examples" VALUES(21,'0663e6dc5ff7d18ea60d19da9e03d76f','acme','parcel');
INSERT INTO "examples" VALUES(22,'0663e6dc60159e85e64fcd25604ee32d','acme','parcel');
INSERT INTO "examples" VALUES(23,'0663e6dc6023adb45ef81a30f4d00a2c','acme','parcel');
INSERT INTO "examples" VALUES(24,'0663e6dc6033f8d3df57ef3ff8b5295d','acme','parcel');
INSERT INTO "examples" VALUES(25,'0663e6dc60432b8536a6365d86630b65','acme','parcel');
INSERT INTO "examples" VALUES(26,'0663e6dc6050ad3983dca00129b3b317','acme','parcel');
INSERT INTO "examples" VALUES(27,'0663e6dc605d92a438f23a69b6457f7d','acme','parcel');
INSERT INTO "examples" VALUES(28,'0663e6dc606c5e01f6693e39d64026e4','acme','parcel');
INSERT INTO "examples" VALUES(29,'0663e6dc607a127a32dc9bd2fc502279','acme','parcel');
INSERT INTO "examples" VALUES(30,'0663e6dc6088edf4b7c38e8d72020232','acme','parcel');
INSERT INTO "examples" VALUES(31,'0663e6dc609d3f03e50349897c28ffbb','acme','parcel');
INSERT INTO "examples" VALUES(32,'0663e6dc60bc502e131316df7f05d747','acme','parcel');
INSERT INTO "examples" VALUES(33,'0663e6dc60ca9d217f4c47d778457673','acme','parcel');
INSERT INTO "examples" VALUES(34,'0663e6dc60d8450e8763596557c5df5c','acme','parcel');
INSERT INTO "examples" VALUES(35,'0663e6dc60e7d0f17c9ad5f62386d0db','acme','parcel');
INSERT INTO "examples" VALUES(36,'0663e6dc60f369aa0fa0455468451723','acme','parcel');
INSERT INTO "examples" VALUES(37,'0663e6dc60ff616639dee95f15055543','acme','parcel');
INSERT INTO "examples" VALUES(38,'0663e6dc611a4ac5556d372165c9b11d','acme','parcel');
INSERT INTO "examples" VALUES(39,'0663e6dc6126afb0e2fee97fca63f4da','acme','parcel');
INSERT INTO "examples" VALUES(40,'0663e6dc61318d5a3cd704880e0bde89','acme','parcel');
INSERT INTO "examples" VALUES(41,'0663e6dc6145af56c58874eab225bde4','acme','parcel');
INSERT INTO "examples" VALUES(42,'0663e6dc61514b9e772403a98b46ec2d','acme','parcel');
INSERT INTO "examples" VALUES(43,'0663e6dc615c79f4ecb6b1c3706d8b04','acme','parcel');
INSERT INTO "examples" VALUES(44,'0663e6dc6164bc3f226c863b4f4bce33','acme','parcel');
INSERT INTO "examples" VALUES(45,'0663e6dc61713febc2d8e5f5d83297e1','acme','parcel');
INSERT INTO "examples" VALUES(46,'0663e6dc617af9951a2b14ee9ec9aae0','acme','parcel');
INSERT INTO "examples" VALUES(47,'0663e6dc618f0054633cd29b661022b6','acme','parcel');
INSERT INTO "examples" VALUES(48,'0663e6dc61a0aad4fc07e143c73b4d32','acme','parcel');
INSERT INTO "examples" VALUES(49,'0663e6dc61af7712d46d4933d4e46628','acme','parcel');
INSERT INTO "examples" VALUES(50,'0663e6dc61cbe0bf90c3b1becc0c650d','acme','parcel');
INSERT INTO "examples" VALUES(51,'0663e6dc61dbe0042e0d5e67cb8051b7','acme','parcel');
INSERT INTO "examples" VALUES(52,'0663e6dc621020575dbdf13b489db952','acme','parcel');
INSERT INTO "examples" VALUES(53,'0663e6dc621b85a9faded939ab68245e','acme','parcel');
INSERT INTO "examples" VALUES(54,'0663e6dc622f0dca722a4c5309e02cbb','acme','parcel');
INSERT INTO "examples" VALUES(55,'0663e6dc6239fe96688f77fb3284567d','acme','parcel');
INSERT INTO "examples" VALUES(56,'0663e6dc62466d3079475cd0a5fcea66','acme','parcel');
INSERT INTO "examples" VALUES(57,'0663e6dc6250365b62ef1d3d51870f80','acme','parcel');
INSERT INTO "examples" VALUES(58,'0663e6dc625d19c4a6c8e1a8e98fdbb8','acme','parcel');
INSERT INTO "examples" VALUES(59,'0663e6dc62646fae1a04202d67599a8f','acme','parcel');
INSERT INTO "examples" VALUES(60,'0663e6dc626e8022133336bf916984e3','acme','parcel');
INSERT INTO "examples" VALUES(61,'0663e6dc6277031ce97409d313ca4f6b','acme','parcel');
INSERT INTO "examples" VALUES(62,'0663e6dc627da7a95120238e6d565acf','acme','parcel');
INSERT INTO "examples" VALUES(63,'0663e6dc62884b19181b780356c3a8ab','acme','parcel');
INSERT INTO "examples" VALUES(64,'0663e6dc628f0b93b467c97926d7ae90','acme','parcel');
INSERT INTO "examples" VALUES(65,'0663e6dc6295cbc805cdc8030df6951c','acme','parcel');
INSERT INTO "examples" VALUES(66,'0663e6dc62a054b22fd9de3325de21ac','acme','parcel');
INSERT INTO "examples" VALUES(67,'0663e6dc62a94f119706ad0feed91dd2','acme','parcel');
INSERT INTO "examples" VALUES(68,'0663e6dc62b0ccb2bc43d8fc01e66019','acme','parcel');
INSERT INTO "examples" VALUES(69,'0663e6dc62b88110e5fde776f00c972a','acme','parcel');
INSERT INTO "examples" VALUES(70,'0663e6dc62c2e2af9c2707a309df85cd','acme','parcel');
INSERT INTO "examples" VALUES(71,'0663e6dc62d13e8c758c5a71b5c21d1e','acme','parcel');
INSERT INTO "examples" VALUES(72,'0663e6dc62dc9e50120f4519c90cb873','acme','parcel');
INSERT INTO "examples" VALUES(73,'0663e6dc62e7dfe1a1a6ec445144c271','acme','parcel');
INSERT INTO "examples" VALUES(74,'0663e6dc630036a954c90ab3aa156ff8','acme','parcel');
INSERT INTO "examples" VALUES(75,'0663e6dc6307b58815b1422704c0501a','acme','parcel');
INSERT INTO "examples" VALUES(76,'0663e6dc63217878a9d6332bf3663501','acme','parcel');
INSERT INTO "examples" VALUES(77,'0663e6dc8f56615aa3681f3d23589790','acme','parcel');
CREATE TABLE extractions (
	id TEXT NOT NULL, 
	tenant TEXT NOT NULL, 
	contract_name TEXT NOT NULL, 
	contract_version INTEGER, 
	contract_digest TEXT NOT NULL, 
	status TEXT NOT NULL, 
	decided_by TEXT, 
	idempotency_digest TEXT, 
	request_digest TEXT, 
	rerun_of TEXT, 
	lane SMALLINT NOT NULL, 
	turn BIGINT NOT NULL, 
	lease TEXT, 
	due_at DOUBLE NOT NULL, 
	claims INTEGER NOT NULL, 
	crashes INTEGER NOT NULL, 
	errors INTEGER NOT NULL, 
	created_at DOUBLE NOT NULL, 
	decided_at DOUBLE, 
	expired_at DOUBLE, 
	claim_holder TEXT, 
	claimed_by TEXT, 
	claim_ends_at DOUBLE, 
	CONSTRAINT extractions_pkey PRIMARY KEY (id)
);
INSERT INTO "extractions" VALUES('0663e6dc2f4e53648ad6714b37e4a8d4','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','accepted','checks','a7937b64b8caa58f03721bb6bacf5c78cb235febe0e70b1b84cd99541461a08e','aa8ac2cdb381f78b11a55a0387a6f3c4002b970f7a6924588cfbd25e22c00df3',NULL,0,0,NULL,1.79869306299001502987e+09,1,0,0,1.79869304798498606682e+09,1.79869304800401639933e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc2ffd6e1795d19a1e8038cd70','acme','bill',2,'0ccf21b9453c9f0ecca589ccf53d8d04c80b4e2226fbefe683d8dec363dfa8dd','accepted','checks',NULL,NULL,'0663e6dc2f4e53648ad6714b37e4a8d4',0,0,NULL,1.79869306303201866147e+09,1,0,0,1.79869304802900099749e+09,1.79869304804400801656e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc307ad6d86270cad1e29e4f4c','acme','inline',NULL,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','accepted','checks',NULL,NULL,NULL,0,0,NULL,1.79869306306098651884e+09,1,0,0,1.79869304805800914767e+09,1.79869304806798696516e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc30c41422c074fb53643e0e19','globex','inline',NULL,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','accepted','checks',NULL,NULL,NULL,0,0,NULL,1.79869306308198809618e+09,1,0,0,1.79869304807901096341e+09,1.79869304809401774408e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc3139ea16c7c2741802962477','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','accepted','checks',NULL,NULL,NULL,0,0,NULL,1.79869306310801887515e+09,1,0,0,1.79869304810600733751e+09,1.79869304841898083684e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc361df642331dc1f12a52be32','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','failed',NULL,NULL,NULL,NULL,0,0,NULL,1.79869306343201637273e+09,1,0,0,1.7986930484259815216e+09,1.79869304875500798232e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc3b3ef8bcf04e31b3f48c7df2','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','accepted','checks',NULL,NULL,NULL,0,0,NULL,1798693063.76398,1,0,0,1.79869304876200866694e+09,1.79869304877299213412e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc3b804a70532c7fd1d76c40f1','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','accepted','reviewer',NULL,NULL,NULL,0,0,NULL,1.79869306378099870686e+09,1,0,0,1.79869304877898693079e+09,1.79869304880501770975e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc3c314266e9d1dc22882039aa','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','rejected','reviewer',NULL,NULL,NULL,0,0,NULL,1.79869306382698512076e+09,1,0,0,1.79869304882400774959e+09,1.79869305057298231121e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc570445ccf176827b174eff9b','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','needs_review',NULL,NULL,NULL,NULL,0,0,NULL,1.79869306558601808549e+09,1,0,0,1.79869305058400630954e+09,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc57898379947530c130febae8','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','needs_review',NULL,NULL,NULL,NULL,0,0,NULL,1.79869306561900901796e+09,1,0,0,1.79869305061699748041e+09,NULL,NULL,'The admin key (9540dcfcf634)','The admin key (9540dcfcf634)',1.79869665064801716796e+09);
INSERT INTO "extractions" VALUES('0663e6dc5826c0434b811d474d08966e','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','needs_review',NULL,NULL,NULL,NULL,0,0,NULL,1.79869306566201829912e+09,1,0,0,1.79869305066000676157e+09,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc58817c2904146857fd9b6a43','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','needs_review',NULL,NULL,NULL,NULL,0,0,NULL,1.79869306568998050688e+09,1,0,0,1.79869305068000268936e+09,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc595c6b7b441b41724096f68e','acme','receipt',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','accepted','checks',NULL,NULL,NULL,0,0,NULL,1.79869306573999023432e+09,1,0,0,1.7986930507360072136e+09,1.79869305075000810627e+09,1.79869305100198841095e+09,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5e9c3751ef61d102f2454d21','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305108398342134e+09,0,0,0,1.79869305108398342134e+09,1.79869305108498930929e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5ec70729e74cc2eb97b53f06','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305109098410609e+09,0,0,0,1.79869305109098410609e+09,1.7986930510929956436e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5edab56edbb4f07a35f2482b','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305109500741959e+09,0,0,0,1.79869305109500741959e+09,1.79869305109601306915e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5ef1aaae9183d0384338f43a','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305110200786591e+09,0,0,0,1.79869305110200786591e+09,1.7986930511030137539e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f0591d98aceaa18cb776ee0','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305110599088663e+09,0,0,0,1.79869305110599088663e+09,1.79869305110699677472e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f14feb68505e3ef086654b4','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305111001443866e+09,0,0,0,1.79869305111001443866e+09,1798693051.11098,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f2199e58f6c2b2e064f7e4c','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305111399745934e+09,0,0,0,1.79869305111399745934e+09,1.79869305111500310903e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f317e83922d9ce0dcfd8d14','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.7986930511179804802e+09,0,0,0,1.7986930511179804802e+09,1.79869305111898636819e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f3ee567822d48d45a30af5c','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.7986930511209979057e+09,0,0,0,1.7986930511209979057e+09,1.79869305112200379365e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f490e41a0b556ffbc993ca2','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305112401533129e+09,0,0,0,1.79869305112401533129e+09,1.79869305112498092651e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f5507eaad57c90197762858','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.7986930511269927025e+09,0,0,0,1.7986930511269927025e+09,1.7986930511269927025e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f72f3b23239bb9513c16832','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305113399314882e+09,0,0,0,1.79869305113399314882e+09,1.79869305113600492476e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f81e69c18f80f9d7755a406','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305113801670071e+09,0,0,0,1.79869305113801670071e+09,1.79869305113898229593e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5f9efc96f8385df74faba0b7','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305114598274225e+09,0,0,0,1.79869305114598274225e+09,1.79869305114598274225e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5fa7fb3b122ffd65c401df24','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305114799451833e+09,0,0,0,1.79869305114799451833e+09,1.79869305114799451833e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5fafacda8e553d41587f6e48','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305115000605588e+09,0,0,0,1.79869305115000605588e+09,1.79869305115000605588e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5fb8a13b7c838372669c5820','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305115201759339e+09,0,0,0,1.79869305115201759339e+09,1.79869305115298318861e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5fc22ebdd31611fab7fd76ef','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305115499496456e+09,0,0,0,1.79869305115499496456e+09,1.79869305115499496456e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5fe067a20053003c8643cbb8','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305116300129887e+09,0,0,0,1.79869305116300129887e+09,1.79869305116400718686e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc5ff7d18ea60d19da9e03d76f','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305116799020768e+09,0,0,0,1.79869305116799020768e+09,1.79869305117301940912e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc60159e85e64fcd25604ee32d','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305117599678038e+09,0,0,0,1.79869305117599678038e+09,1.79869305117700242994e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6023adb45ef81a30f4d00a2c','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305118001985548e+09,0,0,0,1.79869305118001985548e+09,1.79869305118098545071e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6033f8d3df57ef3ff8b5295d','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305118400311469e+09,0,0,0,1.79869305118400311469e+09,1.79869305118500900269e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc60432b8536a6365d86630b65','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305118798613546e+09,0,0,0,1.79869305118798613546e+09,1.79869305118798613546e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6050ad3983dca00129b3b317','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305119100356105e+09,0,0,0,1.79869305119100356105e+09,1.798693051192009449e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc605d92a438f23a69b6457f7d','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305119398093222e+09,0,0,0,1.79869305119398093222e+09,1.79869305119498682022e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc606c5e01f6693e39d64026e4','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305119800424581e+09,0,0,0,1.79869305119800424581e+09,1798693051.19901,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc607a127a32dc9bd2fc502279','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305120198726653e+09,0,0,0,1.79869305120198726653e+09,1.79869305120299315453e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6088edf4b7c38e8d72020232','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305120601057999e+09,0,0,0,1.79869305120601057999e+09,1.79869305120798206329e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc609d3f03e50349897c28ffbb','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305121099948884e+09,0,0,0,1.79869305121099948884e+09,1.79869305121200537679e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc60bc502e131316df7f05d747','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305121900582315e+09,0,0,0,1.79869305121900582315e+09,1.7986930512200117111e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc60ca9d217f4c47d778457673','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305122198319428e+09,0,0,0,1.79869305122198319428e+09,1.79869305122298908236e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc60d8450e8763596557c5df5c','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.7986930512260065079e+09,0,0,0,1.7986930512260065079e+09,1.79869305122701215746e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc60e7d0f17c9ad5f62386d0db','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305122998952859e+09,0,0,0,1.79869305122998952859e+09,1.79869305123099541667e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc60f369aa0fa0455468451723','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305123300695422e+09,0,0,0,1.79869305123300695422e+09,1.79869305123401284221e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc60ff616639dee95f15055543','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305123598432539e+09,0,0,0,1.79869305123598432539e+09,1798693051.23699,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc611a4ac5556d372165c9b11d','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305124298477175e+09,0,0,0,1.79869305124298477175e+09,1.79869305124298477175e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6126afb0e2fee97fca63f4da','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305124600219721e+09,0,0,0,1.79869305124600219721e+09,1.79869305124600219721e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc61318d5a3cd704880e0bde89','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305124901986128e+09,0,0,0,1.79869305124901986128e+09,1.79869305125199699401e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6145af56c58874eab225bde4','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305125400876996e+09,0,0,0,1.79869305125400876996e+09,1.79869305125501441951e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc61514b9e772403a98b46ec2d','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305125698590282e+09,0,0,0,1.79869305125698590282e+09,1.79869305125799179082e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc615c79f4ecb6b1c3706d8b04','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305126000356672e+09,0,0,0,1.79869305126000356672e+09,1.79869305126000356672e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6164bc3f226c863b4f4bce33','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305126201510427e+09,0,0,0,1.79869305126201510427e+09,1.79869305126201510427e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc61713febc2d8e5f5d83297e1','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305126499223713e+09,0,0,0,1.79869305126499223713e+09,1.79869305126599812513e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc617af9951a2b14ee9ec9aae0','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1798693051.26801,0,0,0,1798693051.26801,1798693051.26801,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc618f0054633cd29b661022b6','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305127299880988e+09,0,0,0,1.79869305127299880988e+09,1.79869305127299880988e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc61a0aad4fc07e143c73b4d32','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305127798771856e+09,0,0,0,1.79869305127798771856e+09,1.79869305127899360655e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc61af7712d46d4933d4e46628','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305128201103214e+09,0,0,0,1.79869305128201103214e+09,1.7986930512830166817e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc61cbe0bf90c3b1becc0c650d','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305128800582881e+09,0,0,0,1.79869305128800582881e+09,1.79869305129001736645e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc61dbe0042e0d5e67cb8051b7','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305129198884963e+09,0,0,0,1.79869305129198884963e+09,1.79869305129798364643e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc621020575dbdf13b489db952','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1798693051.30599,0,0,0,1798693051.30599,1.79869305130699586869e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc621b85a9faded939ab68245e','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305130900740625e+09,0,0,0,1.79869305130900740625e+09,1.7986930513110189438e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc622f0dca722a4c5309e02cbb','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305131399631492e+09,0,0,0,1.79869305131399631492e+09,1.79869305131399631492e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6239fe96688f77fb3284567d','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.798693051316008091e+09,0,0,0,1.798693051316008091e+09,1.79869305131701374056e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62466d3079475cd0a5fcea66','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305131999111173e+09,0,0,0,1.79869305131999111173e+09,1.79869305131999111173e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6250365b62ef1d3d51870f80','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305132200264923e+09,0,0,0,1.79869305132200264923e+09,1.79869305132300853732e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc625d19c4a6c8e1a8e98fdbb8','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1798693051.32498,0,0,0,1798693051.32498,1.79869305132598590853e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62646fae1a04202d67599a8f','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305132799744604e+09,0,0,0,1.79869305132799744604e+09,1.79869305132799744604e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc626e8022133336bf916984e3','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305133000898355e+09,0,0,0,1.79869305133000898355e+09,1.79869305133000898355e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6277031ce97409d313ca4f6b','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305133198046685e+09,0,0,0,1.79869305133198046685e+09,1.79869305133198046685e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc627da7a95120238e6d565acf','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305133399224284e+09,0,0,0,1.79869305133399224284e+09,1.79869305133399224284e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62884b19181b780356c3a8ab','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305133600378035e+09,0,0,0,1.79869305133600378035e+09,1.7986930513370096683e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc628f0b93b467c97926d7ae90','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305133801555629e+09,0,0,0,1.79869305133801555629e+09,1.79869305133801555629e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6295cbc805cdc8030df6951c','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305133998680116e+09,0,0,0,1.79869305133998680116e+09,1.79869305133998680116e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62a054b22fd9de3325de21ac','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.7986930513430044651e+09,0,0,0,1.7986930513430044651e+09,1.7986930513430044651e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62a94f119706ad0feed91dd2','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305134501600261e+09,0,0,0,1.79869305134501600261e+09,1.79869305134501600261e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62b0ccb2bc43d8fc01e66019','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305134698748583e+09,0,0,0,1.79869305134698748583e+09,1.79869305134698748583e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62b88110e5fde776f00c972a','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305134899902347e+09,0,0,0,1.79869305134899902347e+09,1.79869305134899902347e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62c2e2af9c2707a309df85cd','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305135101079941e+09,0,0,0,1.79869305135101079941e+09,1.79869305135201668736e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62d13e8c758c5a71b5c21d1e','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305135499382014e+09,0,0,0,1.79869305135499382014e+09,1.79869305135599970822e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62dc9e50120f4519c90cb873','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305135801124577e+09,0,0,0,1.79869305135801124577e+09,1.79869305135901713372e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc62e7dfe1a1a6ec445144c271','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.7986930513609886169e+09,0,0,0,1.7986930513609886169e+09,1.79869305136300039289e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc630036a954c90ab3aa156ff8','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.7986930513669834137e+09,0,0,0,1.7986930513669834137e+09,1.79869305136798906326e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc6307b58815b1422704c0501a','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305136899495121e+09,0,0,0,1.79869305136899495121e+09,1.79869305137398386006e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc63217878a9d6332bf3663501','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,1,0,NULL,1.79869305137599563597e+09,0,0,0,1.79869305137599563597e+09,1.79869305137599563597e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc8f56615aa3681f3d23589790','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','accepted','reviewer',NULL,NULL,NULL,0,0,NULL,1.79869306929100704187e+09,1,0,0,1.79869305427801156041e+09,1.79869305436000680924e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc90ebd0d74ae22f1058a3a603','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','needs_review',NULL,NULL,NULL,NULL,0,0,NULL,1.79869306939098620419e+09,1,0,0,1.79869305438201427466e+09,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc91e54c0846441f3435f07144','acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c','needs_review',NULL,NULL,NULL,NULL,0,0,NULL,1.79869306945101404193e+09,1,0,0,1.79869305444099617007e+09,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc9b02a40988eaefc88e12832b','acme','bill',2,'0ccf21b9453c9f0ecca589ccf53d8d04c80b4e2226fbefe683d8dec363dfa8dd','accepted','checks','1b86629c2a70126e8662fa05c7182925adfa8b36a63109ec446fbc4ec9ca16c7','19196b96339074602bb184bffddfd43a0356e7885fc462757d40432497f36c68',NULL,0,0,NULL,1.79869307004698753349e+09,1,0,0,1.79869305504199862482e+09,1.79869305509900903701e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc9c558255556b583fc5ab48a2','acme','bill',2,'0ccf21b9453c9f0ecca589ccf53d8d04c80b4e2226fbefe683d8dec363dfa8dd','accepted','checks','8cdb95b89b37d076949786b38818c9182a8b7798c0cd15757e07d3a3ef8c954b','ebd20afe2741d0e8d47d4903381281e78a2bb3fb2bad69736f18375ed718ac00',NULL,0,0,NULL,1.79869307013501763346e+09,1,0,0,1.79869305512499952316e+09,1.79869305517698073381e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc9d892d75f7df8ea7ffff3da5','acme','bill',2,'0ccf21b9453c9f0ecca589ccf53d8d04c80b4e2226fbefe683d8dec363dfa8dd','accepted','checks','827d4a5501e1cb37a59e1b98ae94bcdfc32be683396fc8cf3272ccacbd5223ad','f33005fe2e69301e62b57aa1577505fe1cf57a02ee0a1f50cd053d7b19961a7f',NULL,0,0,NULL,1.7986930702150011063e+09,1,0,0,1.79869305520498299604e+09,1.7986930552599816322e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc9ec1b144f377399b603d45b7','acme','bill',3,'e80b67fb6310925057d5290bce93881b70f50dc0774856219b9eb588a1bf30d6','accepted','checks','089b2c0289dc294397115348a3a17ef41f747aced6fc5b1b7641ee469d478939','7de4d0a8b652eb36b0f67d8fe39ac55c949bc83e6b13ff7025756bcc873ac533',NULL,0,0,NULL,1.79869307029200744627e+09,1,0,0,1.79869305528701829907e+09,1.79869305534000539781e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dc9ff4be546b09bd0aa974dddb','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','accepted','checks',NULL,NULL,NULL,0,0,NULL,1.79869307037001943585e+09,1,0,0,1.79869305536599612235e+09,1.79869305540498209002e+09,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dcb5d70a300dd13ce6d536321b','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','running',NULL,NULL,NULL,NULL,1,0,'7b63a35f82ff31b5',1.79869307181000351912e+09,1,0,0,1.79869305679801416396e+09,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dcb6eb56191494610bf6e1e5c9','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','queued',NULL,NULL,NULL,NULL,1,0,NULL,1.79869305686801958087e+09,0,0,0,1.79869305686801958087e+09,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "extractions" VALUES('0663e6dcb72a5daf98738fb1716e3b6b','acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','queued',NULL,NULL,NULL,NULL,1,1,NULL,1.79869305688399219516e+09,0,0,0,1.79869305688399219516e+09,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE files (
	extraction_id TEXT NOT NULL, 
	charset TEXT, 
	layout BLOB, 
	content BLOB NOT NULL, 
	CONSTRAINT files_pkey PRIMARY KEY (extraction_id), 
	CONSTRAINT files_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "files" VALUES('0663e6dc3139ea16c7c2741802962477',NULL,X'84A474657874A0A570616765739287A66E756D62657201A5737461727400A3656E6417A6736F7572636583AB6174746163686D656E747390A5696E64657800A47475726E00A6617370656374CB3FE8000000000000A5776F726473C4540000000004000000000000009B02780279030A0300050000000900000000000000A7037802F5040A03000A0000000E000000000000002305780283060A03000F0000001700000000000000B106780239090A0300A7636F6C756D6E739087A66E756D62657202A5737461727419A3656E6424A6736F7572636583AB6174746163686D656E747390A5696E64657801A47475726E00A6617370656374CB3FE8000000000000A5776F726473C42A0000000005000000000000008813F417FB14861800060000000B000000000000002915F417CA16861800A7636F6C756D6E7390A6756E7265616490B0677565737365645F656E636F64696E67C0',X'255044462D312E340A312030206F626A0A3C3C202F54797065202F436174616C6F67202F506167657320322030205220203E3E0A656E646F626A0A322030206F626A0A3C3C202F54797065202F5061676573202F436F756E742032202F4B696473205B35203020522037203020525D203E3E0A656E646F626A0A332030206F626A0A3C3C202F54797065202F466F6E74202F53756274797065202F5479706531202F42617365466F6E74202F48656C766574696361202F456E636F64696E67202F57696E416E7369456E636F64696E67203E3E0A656E646F626A0A342030206F626A0A3C3C20202F4C656E677468203632203E3E0A73747265616D0A4254202F4620313020546620312030203020312034302037343020546D202842696C6C2066726F6D20436166E9205A616E7A696261722920546A2045540A0A656E6473747265616D0A656E646F626A0A352030206F626A0A3C3C202F54797065202F50616765202F506172656E74203220302052202F4D65646961426F78205B30203020363030203830305D20202F5265736F7572636573203C3C202F466F6E74203C3C202F46203320302052203E3E202F584F626A656374203C3C20203E3E203E3E202F436F6E74656E747320342030205220203E3E0A656E646F626A0A362030206F626A0A3C3C20202F4C656E677468203531203E3E0A73747265616D0A4254202F462031302054662031203020302031203330302033303020546D2028546F74616C2038312E32352920546A2045540A0A656E6473747265616D0A656E646F626A0A372030206F626A0A3C3C202F54797065202F50616765202F506172656E74203220302052202F4D65646961426F78205B30203020363030203830305D20202F5265736F7572636573203C3C202F466F6E74203C3C202F46203320302052203E3E202F584F626A656374203C3C20203E3E203E3E202F436F6E74656E747320362030205220203E3E0A656E646F626A0A787265660A3020380A303030303030303030302036353533352066200A30303030303030303039203030303030206E200A30303030303030303539203030303030206E200A30303030303030313232203030303030206E200A30303030303030323139203030303030206E200A30303030303030333332203030303030206E200A30303030303030343735203030303030206E200A30303030303030353737203030303030206E200A747261696C65720A3C3C202F53697A652038202F526F6F7420312030205220203E3E0A7374617274787265660A3732300A2525454F460A');
INSERT INTO "files" VALUES('0663e6dc361df642331dc1f12a52be32',NULL,NULL,X'255044462D312E3720616E64206E6F206D6F7265');
INSERT INTO "files" VALUES('0663e6dcb72a5daf98738fb1716e3b6b',NULL,NULL,X'255044462D312E340A312030206F626A0A3C3C202F54797065202F436174616C6F67202F506167657320322030205220203E3E0A656E646F626A0A322030206F626A0A3C3C202F54797065202F5061676573202F436F756E742031202F4B696473205B35203020525D203E3E0A656E646F626A0A332030206F626A0A3C3C202F54797065202F466F6E74202F53756274797065202F5479706531202F42617365466F6E74202F48656C766574696361202F456E636F64696E67202F57696E416E7369456E636F64696E67203E3E0A656E646F626A0A342030206F626A0A3C3C20202F4C656E677468203735203E3E0A73747265616D0A4254202F4620313020546620312030203020312034302037343020546D202842696C6C2066726F6D20436166E9205A616E7A696261722C20546F74616C2038322E35302920546A2045540A0A656E6473747265616D0A656E646F626A0A352030206F626A0A3C3C202F54797065202F50616765202F506172656E74203220302052202F4D65646961426F78205B30203020363030203830305D20202F5265736F7572636573203C3C202F466F6E74203C3C202F46203320302052203E3E202F584F626A656374203C3C20203E3E203E3E202F436F6E74656E747320342030205220203E3E0A656E646F626A0A787265660A3020360A303030303030303030302036353533352066200A30303030303030303039203030303030206E200A30303030303030303539203030303030206E200A30303030303030313136203030303030206E200A30303030303030323133203030303030206E200A30303030303030333339203030303030206E200A747261696C65720A3C3C202F53697A652036202F526F6F7420312030205220203E3E0A7374617274787265660A3438320A2525454F460A');
CREATE TABLE keys (
	id TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	tenant TEXT NOT NULL, 
	role TEXT NOT NULL, 
	name TEXT, 
	created_at DOUBLE NOT NULL, 
	revoked_at DOUBLE, 
	CONSTRAINT keys_pkey PRIMARY KEY (id), 
	CONSTRAINT keys_digest_key UNIQUE (digest)
);
INSERT INTO "keys" VALUES('9540dcfcf634','59c04007d4faefc47d3ba54939b5b03d5381bb407ff2b4a32e7f5cdee5a0549f','acme','admin','The admin key',1.79869304726601982112e+09,NULL);
INSERT INTO "keys" VALUES('1b16f82c2b20','2a1de30bb108562464ac7cb73f280c05871437c1bda3544d54f4452f9fe9d938','acme','submit','The submit key',1.79869304763101482387e+09,NULL);
INSERT INTO "keys" VALUES('26b45cb21129','db22b46b15a182b4c1461b632be4d643dc7251304af2611ea9218b06d3a964cb','acme','review','The review key',1.79869304763700962063e+09,NULL);
INSERT INTO "keys" VALUES('43813df43635','4ad2dd9476ddaad2650a05dd6db336e2bc165ed8dae50bad42b016e60e82d3f8','acme','admin',NULL,1.79869304763898110385e+09,1.79869304763998699185e+09);
INSERT INTO "keys" VALUES('09a8f95d3267','7ed2cb2cf79c30f0e4a1a7a3e62b4cf69256a40317d5a1f5b3a09474aaad7bc5','globex','admin',NULL,1.79869304764099264149e+09,NULL);
CREATE TABLE labels (
	extraction_id TEXT NOT NULL, 
	tenant TEXT NOT NULL, 
	name TEXT NOT NULL, 
	way TEXT NOT NULL, 
	text_digest TEXT NOT NULL, 
	snapshot_id TEXT, 
	CONSTRAINT labels_pkey PRIMARY KEY (extraction_id), 
	CONSTRAINT labels_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "labels" VALUES('0663e6dc3b804a70532c7fd1d76c40f1','acme','bill','chosen','b36ded9ddaa8fee882eba426c5bd0b0308699dc5fb5e4f8588136cb04a5690d1',NULL);
INSERT INTO "labels" VALUES('0663e6dc3c314266e9d1dc22882039aa','acme','bill','chosen','1b16fdc16fa634c9ffb93fe6657d12bf7c9b9f98ee14fef304760a20e740cf72',NULL);
INSERT INTO "labels" VALUES('0663e6dc5e9c3751ef61d102f2454d21','acme','parcel','imported','e273edcb347b8795e158def8f60bd6c37b3b6c826463c5feccfde94b2cfbc35a',NULL);
INSERT INTO "labels" VALUES('0663e6dc5ec70729e74cc2eb97b53f06','acme','parcel','imported','9b9c9694d1285803171362596e98ec7a724b258b2bd5790d759df289094fe2ea',NULL);
INSERT INTO "labels" VALUES('0663e6dc5edab56edbb4f07a35f2482b','acme','parcel','imported','61f6ff014f9630a309d589892b0f2de6971b06d69c988a56bb4790ae69d90f76',NULL);
INSERT INTO "labels" VALUES('0663e6dc5ef1aaae9183d0384338f43a','acme','parcel','imported','e555827a863eb84a8279cd64dee102d3eb94f4852bbbe191714e8d25bbbd8f68',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f0591d98aceaa18cb776ee0','acme','parcel','imported','97ef97190acae97659caa60e98ac36939a6bc09cf7258d495ba0816e43ac411f',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f14feb68505e3ef086654b4','acme','parcel','imported','fdb561568c420a07565c3f350aaad40f417e9fabae22491315e634db39cd451c',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f2199e58f6c2b2e064f7e4c','acme','parcel','imported','0de3e9421b797e2bc96131e96ce3ace919eede668b2defc5bd9f7862be9591b5',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f317e83922d9ce0dcfd8d14','acme','parcel','imported','989754b924f3968bcac871366d67cd186f51ec380294ad9bb8b525622e52ec61',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f3ee567822d48d45a30af5c','acme','parcel','imported','2d2c54bfe006107d3c983f47a619eff518df2731dcbddbfd4dad24da4675d362',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f490e41a0b556ffbc993ca2','acme','parcel','imported','0640135f7afc0b92eaa8a5be1eefeea3ede508dd05238fa213fb147b8ef340a1',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f5507eaad57c90197762858','acme','parcel','imported','d1f2e3931936986ecf82720c220520ceab3299598ae021c55ee86c800dec3a0e',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f72f3b23239bb9513c16832','acme','parcel','imported','ece756158b111e838263b3b8074acfe888a1604cbb2725e90178cdc0c0938630',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f81e69c18f80f9d7755a406','acme','parcel','imported','c15a18d21cbf2a478f56f903df1bd001e07340445866bdd85d4f8255ff73d23b',NULL);
INSERT INTO "labels" VALUES('0663e6dc5f9efc96f8385df74faba0b7','acme','parcel','imported','88bcc3165108e7bc4be1abe79ff45c8ae16eb90c1038d8fbf27ffbf841b99a37',NULL);
INSERT INTO "labels" VALUES('0663e6dc5fa7fb3b122ffd65c401df24','acme','parcel','imported','4036fab6d7ffd45d0f3747640a94fe0ef3849868a90122505c56eded988b6cec',NULL);
INSERT INTO "labels" VALUES('0663e6dc5fafacda8e553d41587f6e48','acme','parcel','imported','74f58eb4ebc6c237a7974730070bc108cb0514ec9b7e64b7c7ab04304c7bd8e2',NULL);
INSERT INTO "labels" VALUES('0663e6dc5fb8a13b7c838372669c5820','acme','parcel','imported','5ba51bb99ce6720fdcbb91d7982440ea3b33bdf513ead3d77ac581aceffc7305',NULL);
INSERT INTO "labels" VALUES('0663e6dc5fc22ebdd31611fab7fd76ef','acme','parcel','imported','78071b81c471b39a32bdf304b211b9508bbe7039525208f578b07d6725662205',NULL);
INSERT INTO "labels" VALUES('0663e6dc5fe067a20053003c8643cbb8','acme','parcel','imported','768544e2c0be73fe917fc0cf2b598abcb53d693e36b892e90c46f3f0c16ff63d',NULL);
INSERT INTO "labels" VALUES('0663e6dc5ff7d18ea60d19da9e03d76f','acme','parcel','imported','46cbd716e6e945457271aead664cd161247995f86469ba663c984753bb8a2703',NULL);
INSERT INTO "labels" VALUES('0663e6dc60159e85e64fcd25604ee32d','acme','parcel','imported','2bc3832803b4b28e31e51ac86ef7e85bf527ab62d0642323fa41d0988e05ce53',NULL);
INSERT INTO "labels" VALUES('0663e6dc6023adb45ef81a30f4d00a2c','acme','parcel','imported','b8228682d6fe73bf5edbb84c8c54b1f4788a1cc5ab2cf15548a9d8d19b7a2dc8',NULL);
INSERT INTO "labels" VALUES('0663e6dc6033f8d3df57ef3ff8b5295d','acme','parcel','imported','7f621c503b92c4279e52e641bce8a3da9af1c7ebdcf38d9d76839273e3767ef8',NULL);
INSERT INTO "labels" VALUES('0663e6dc60432b8536a6365d86630b65','acme','parcel','imported','50442a50e7ede7440fdb76ce54fda9fd69ead8c9be69b114e66ff56962aa1bca',NULL);
INSERT INTO "labels" VALUES('0663e6dc6050ad3983dca00129b3b317','acme','parcel','imported','79c3e542d2b4684e930c33730b06b4d2cd18329ed588b6b38e36a8d8f87392e3',NULL);
INSERT INTO "labels" VALUES('0663e6dc605d92a438f23a69b6457f7d','acme','parcel','imported','2b75ab2df9597decb456edc9dea70d9d5d0ffaeb7ac7fdc8418f74c0ed10d61a',NULL);
INSERT INTO "labels" VALUES('0663e6dc606c5e01f6693e39d64026e4','acme','parcel','imported','8a491e92ca3c47a21c3fe6475425a71628988bdf8be8b9bdfb6701dc94bb25ae',NULL);
INSERT INTO "labels" VALUES('0663e6dc607a127a32dc9bd2fc502279','acme','parcel','imported','cfa1ed346bf97be03d26f16b90066f8cc28a38dbb17367f27febb6b9feb755f5',NULL);
INSERT INTO "labels" VALUES('0663e6dc6088edf4b7c38e8d72020232','acme','parcel','imported','2de547e1af6e1fedc81f46e5281a12acc9dfb354f3e73453c9f3906dd697c55b',NULL);
INSERT INTO "labels" VALUES('0663e6dc609d3f03e50349897c28ffbb','acme','parcel','imported','ae7d0d4c357ba0ebe24b51e0e0380ba60dcc9db63c69de73b3308f61a86eb4d6',NULL);
INSERT INTO "labels" VALUES('0663e6dc60bc502e131316df7f05d747','acme','parcel','imported','63be01d88727d196ed9fe5df0e586ef6376ee8d9a9405d23bb5dd23991bc8331',NULL);
INSERT INTO "labels" VALUES('0663e6dc60ca9d217f4c47d778457673','acme','parcel','imported','f9dffefbddbae17b32dcce5753e4117e32440b74d5163f7c788b324502e48b5c',NULL);
INSERT INTO "labels" VALUES('0663e6dc60d8450e8763596557c5df5c','acme','parcel','imported','ef7aee0871ffced2bbf92e0d10e631a9cad37da34542cec7a591388640a85227',NULL);
INSERT INTO "labels" VALUES('0663e6dc60e7d0f17c9ad5f62386d0db','acme','parcel','imported','f4998cc1f7d5d7975eb5356cbb742dc5bd264249a6d0df71e1fda8819dbe4c73',NULL);
INSERT INTO "labels" VALUES('0663e6dc60f369aa0fa0455468451723','acme','parcel','imported','4673cf9dffd595974444a8d93ab52375a547ce3750b155c4a71b8e60cc794634',NULL);
INSERT INTO "labels" VALUES('0663e6dc60ff616639dee95f15055543','acme','parcel','imported','fa1ea8535181eb377551ff8b29b73d6142ed46bd74aefd2829c0d0b0334a2722',NULL);
INSERT INTO "labels" VALUES('0663e6dc611a4ac5556d372165c9b11d','acme','parcel','imported','22630f8355b0d4c9c47125cbb71a886ef84f237ca48954f93e7fcba2e7189e94',NULL);
INSERT INTO "labels" VALUES('0663e6dc6126afb0e2fee97fca63f4da','acme','parcel','imported','ffc4f1a1bd0cadb3e60583f7fa3c2526f7ed00f4c507263b3faf9dbcf1a1c331',NULL);
INSERT INTO "labels" VALUES('0663e6dc61318d5a3cd704880e0bde89','acme','parcel','imported','1998d10286605609fb75109671bb356af37b6b82ac1317d483755c8c5aaf9657',NULL);
INSERT INTO "labels" VALUES('0663e6dc6145af56c58874eab225bde4','acme','parcel','imported','d7901a7d6e0076a210fea3baa28c0fb537117042dab16833f0fa24f44669043f',NULL);
INSERT INTO "labels" VALUES('0663e6dc61514b9e772403a98b46ec2d','acme','parcel','imported','36ae9213572d276e3c0b6fc8a7116dfa0d0bc9a33d42a0affb0e6291a47a7c30',NULL);
INSERT INTO "labels" VALUES('0663e6dc615c79f4ecb6b1c3706d8b04','acme','parcel','imported','42798da69189bc5cb5fff30246b5101a47368aee698e8670a3598338a7c8938f',NULL);
INSERT INTO "labels" VALUES('0663e6dc6164bc3f226c863b4f4bce33','acme','parcel','imported','9595d3e41c343e80124bb3f9f37adbe1a0a41c4680297774c17c7e634d2d2222',NULL);
INSERT INTO "labels" VALUES('0663e6dc61713febc2d8e5f5d83297e1','acme','parcel','imported','421b7e53b6be3343e2f47cfc657dba727c1734129b3549b3c5ee26e4a0622569',NULL);
INSERT INTO "labels" VALUES('0663e6dc617af9951a2b14ee9ec9aae0','acme','parcel','imported','85324ba460637600dab08b2c98a8bd8de09784cdfec1adeb1591c28a50c2243f',NULL);
INSERT INTO "labels" VALUES('0663e6dc618f0054633cd29b661022b6','acme','parcel','imported','795676bfcd970bc832253d5f20e61975d04a0a2b2a7498d7bf25df8f02977085',NULL);
INSERT INTO "labels" VALUES('0663e6dc61a0aad4fc07e143c73b4d32','acme','parcel','imported','bcca4461961b2aef1c05661acbf561947b3b2a9fed22c2394b2fca39dfb20992',NULL);
INSERT INTO "labels" VALUES('0663e6dc61af7712d46d4933d4e46628','acme','parcel','imported','2fc6243827ddb55155409ef514e64aeb82c6e0ec7caeab4280b8e3cd7fb83dfe',NULL);
INSERT INTO "labels" VALUES('0663e6dc61cbe0bf90c3b1becc0c650d','acme','parcel','imported','ace1e036a90de9b88c8f16aeebb7c561e5834834034382ce6f652b314918c6c0',NULL);
INSERT INTO "labels" VALUES('0663e6dc61dbe0042e0d5e67cb8051b7','acme','parcel','imported','f5496e5d8f3239129f8367c6c0aa23304ef9ef0f81d00fe385a4ef47ad5e6d6c',NULL);
INSERT INTO "labels" VALUES('0663e6dc621020575dbdf13b489db952','acme','parcel','imported','c1b7edd725d1365654e650bca8720a2bd90e1fd0e855000b7dc494cab1d8d460',NULL);
INSERT INTO "labels" VALUES('0663e6dc621b85a9faded939ab68245e','acme','parcel','imported','7a4064db52bf20d7c25f5f44e6e59af38f2458367c28edb217ceab15ddd96ee1',NULL);
INSERT INTO "labels" VALUES('0663e6dc622f0dca722a4c5309e02cbb','acme','parcel','imported','80e7a20ad02347305b4a306c8d982a7d3c0de91bbb9746775c4883ce344272b2',NULL);
INSERT INTO "labels" VALUES('0663e6dc6239fe96688f77fb3284567d','acme','parcel','imported','6d733115c7eb41532b85aaf21cdd28eaf788c06457f925769985e6ab3cf0cc9a',NULL);
INSERT INTO "labels" VALUES('0663e6dc62466d3079475cd0a5fcea66','acme','parcel','imported','c1983bf83bc01f12dea9e16186827286bf77f88f6c4892cb8bf62dd54b64d56a',NULL);
INSERT INTO "labels" VALUES('0663e6dc6250365b62ef1d3d51870f80','acme','parcel','imported','0df5d2afa3cb57de957307b2b0328a235af58eb6bfaebdc760683400bc5fe926',NULL);
INSERT INTO "labels" VALUES('0663e6dc625d19c4a6c8e1a8e98fdbb8','acme','parcel','imported','8cd4bf376cab4ca44a6d9bf160510bbec4a01bb4991a7674892b6db77259f4dd',NULL);
INSERT INTO "labels" VALUES('0663e6dc62646fae1a04202d67599a8f','acme','parcel','imported','cec5ada0f0ce5d76340180c41852039cae17a67eeed33e9017dcef7509a46182',NULL);
INSERT INTO "labels" VALUES('0663e6dc626e8022133336bf916984e3','acme','parcel','imported','6629714079cf96a1980a53d494e6e2f852ac72171b65d9efff345c02491ccafd',NULL);
INSERT INTO "labels" VALUES('0663e6dc6277031ce97409d313ca4f6b','acme','parcel','imported','4a37b1b37af3e3e584e22fd4632226c1585bc357f243776aa3af849eecb3aadf',NULL);
INSERT INTO "labels" VALUES('0663e6dc627da7a95120238e6d565acf','acme','parcel','imported','bcb1f7f019030d0b526f8db55f355cbd7a2bcbffffe37f9ae557c547717bee4f',NULL);
INSERT INTO "labels" VALUES('0663e6dc62884b19181b780356c3a8ab','acme','parcel','imported','6e826db6d166e88141bc14b1af0221c297cbbefed5a85f922a652cfad3731d16',NULL);
INSERT INTO "labels" VALUES('0663e6dc628f0b93b467c97926d7ae90','acme','parcel','imported','38cda07e9e8f5bbd3168c8755f60f3e73b4fde420c87d5ff28741fb37eedaec6',NULL);
INSERT INTO "labels" VALUES('0663e6dc6295cbc805cdc8030df6951c','acme','parcel','imported','21ed28d8de2fba1d37ec7ab1cd8f4cccdf8811c29346aa6441d559b73f1e89d9',NULL);
INSERT INTO "labels" VALUES('0663e6dc62a054b22fd9de3325de21ac','acme','parcel','imported','2797b0508be70c8af33502c8262459ba89b90f6c1926fe213169e5eb04f04894',NULL);
INSERT INTO "labels" VALUES('0663e6dc62a94f119706ad0feed91dd2','acme','parcel','imported','e01835135da91cc6aa9e072a190a37e72c49a05e68e76625b4c917f51157a46c',NULL);
INSERT INTO "labels" VALUES('0663e6dc62b0ccb2bc43d8fc01e66019','acme','parcel','imported','082b651bbb9d78e30235a333f48f4fc4b244464a15745eae20a525f43f295e21',NULL);
INSERT INTO "labels" VALUES('0663e6dc62b88110e5fde776f00c972a','acme','parcel','imported','de32322664d8f4525f18be962ff88c9b2066a71766e45914e59edc0277d44da2',NULL);
INSERT INTO "labels" VALUES('0663e6dc62c2e2af9c2707a309df85cd','acme','parcel','imported','7c39d9325c4c331e75e0977e4c78aa3e45348acdbf782e138ce0ea35ec12b473',NULL);
INSERT INTO "labels" VALUES('0663e6dc62d13e8c758c5a71b5c21d1e','acme','parcel','imported','b7f7ce5bab376b3247b91c9ff80fe9a9318239af531bb13f7f5b9cde1b4ee0d9',NULL);
INSERT INTO "labels" VALUES('0663e6dc62dc9e50120f4519c90cb873','acme','parcel','imported','eeab4c6e8457511b53fdbbfe700d396e6ba53bf2b9b7c0580e9db7a69eaafb29',NULL);
INSERT INTO "labels" VALUES('0663e6dc62e7dfe1a1a6ec445144c271','acme','parcel','imported','2c39a8842b495496e493aa0b76a170b7cb6380e53d4f371ea6e4cb106ff564b2',NULL);
INSERT INTO "labels" VALUES('0663e6dc630036a954c90ab3aa156ff8','acme','parcel','imported','fad16222b8e972c4768b36ff152e7142af684cdc460f9eaa4851e5b4d6c3f937',NULL);
INSERT INTO "labels" VALUES('0663e6dc6307b58815b1422704c0501a','acme','parcel','imported','e71fe3c322b196e86e4e2de6818e62e62d232d5bff2b0e52def1f3858ab10218',NULL);
INSERT INTO "labels" VALUES('0663e6dc63217878a9d6332bf3663501','acme','parcel','imported','c4b5cd169aead8d6697bc974f8d6ed135b13a48fb71d788acc81c8c4f423cbe3',NULL);
INSERT INTO "labels" VALUES('0663e6dc8f56615aa3681f3d23589790','acme','parcel','drawn','8053570ef0a17ce5660ec608bac687ba614a380313a9d471de5ec02ff8c94b50','0663e6dc7e7b84384ef2c7b682b39c10');
INSERT INTO "labels" VALUES('0663e6dc90ebd0d74ae22f1058a3a603','acme','parcel','drawn','81506b968c4c91185ae67f1f1b91a5a86b261714ba74004813f34f0bb5bae799','0663e6dc7e7b84384ef2c7b682b39c10');
INSERT INTO "labels" VALUES('0663e6dc91e54c0846441f3435f07144','acme','parcel','drawn','622a7075ae3ba2da339b063eeaf8d8603b3daad6d35240c171575c7ca6575c9d','0663e6dc7e7b84384ef2c7b682b39c10');
CREATE TABLE policies (
	tenant TEXT NOT NULL, 
	name TEXT NOT NULL, 
	live_version INTEGER, 
	retention_days DOUBLE, 
	redact_paths TEXT NOT NULL, 
	canary TEXT, 
	max_error DOUBLE, 
	counted_paths TEXT NOT NULL, 
	audit_rate DOUBLE, 
	CONSTRAINT policies_pkey PRIMARY KEY (tenant, name)
);
INSERT INTO "policies" VALUES('acme','bill',3,36500.0,'[]','{"version":2,"share":0.5}',NULL,'[]',NULL);
INSERT INTO "policies" VALUES('acme','parcel',1,NULL,'[]','null',0.4,'["/size"]',1.0e-12);
INSERT INTO "policies" VALUES('acme','receipt',1,0.0,'["/vendor"]','null',NULL,'[]',NULL);
CREATE TABLE promotions (
	id TEXT NOT NULL, 
	tenant TEXT NOT NULL, 
	name TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	from_version INTEGER NOT NULL, 
	from_digest TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	status TEXT NOT NULL, 
	asked_by TEXT NOT NULL, 
	reason BLOB, 
	detail BLOB NOT NULL, 
	max_records INTEGER NOT NULL, 
	pairs TEXT, 
	replay TEXT, 
	lease TEXT, 
	due_at DOUBLE NOT NULL, 
	created_at DOUBLE NOT NULL, 
	decided_at DOUBLE, 
	CONSTRAINT promotions_pkey PRIMARY KEY (id)
);
INSERT INTO "promotions" VALUES('0663e6dc9685db2273eacb2375d79a9f','acme','bill',1,1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc',3,'e80b67fb6310925057d5290bce93881b70f50dc0774856219b9eb588a1bf30d6','refused','The admin key (9540dcfcf634)',NULL,X'546865726520697320746F6F206C6974746C6520746F20676F206F6E3A2031207265766965776564207265636F72647320636F756C6420626520636F6D70617265642E2049742074616B6573206174206C6561737420362C206E6F7420636F756E74696E672074686F7365207468617420626F7468207369646573206765742077686F6C6C792077726F6E672E20526576696577206D6F7265207265636F7264732C206F7220666F726365207468652070726F6D6F74696F6E2077697468206120726561736F6E2E',200,'null','{"old":"bill@1","new":"bill@3","old_model":"scripted","new_model":"scripted","left_out":0,"judgement":{"verdict":"too_few","records":{"records":1,"old_wrong":1,"new_wrong":1,"better":0,"worse":0,"p_value":1.0,"threshold":0.016666666666666666,"failed":false},"wrong_accepted":{"records":1,"old_wrong":0,"new_wrong":0,"better":0,"worse":0,"p_value":1.0,"threshold":0.016666666666666666,"failed":false},"fields":{"/total":{"records":1,"old_wrong":1,"new_wrong":1,"better":0,"worse":0,"p_value":1.0,"threshold":0.008333333333333333,"failed":false},"/vendor":{"records":1,"old_wrong":0,"new_wrong":0,"better":0,"worse":0,"p_value":1.0,"threshold":0.008333333333333333,"failed":false}},"unjudged":0}}',NULL,1.7986930548749909401e+09,1.79869305474600338929e+09,1.79869305487599658965e+09);
INSERT INTO "promotions" VALUES('0663e6dc9a0178acb6c33f486f33f59c','acme','bill',2,1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc',3,'e80b67fb6310925057d5290bce93881b70f50dc0774856219b9eb588a1bf30d6','forced','The admin key (9540dcfcf634)',X'4F6E6C79207468652070726F6D7074206368616E6765642E',X'62696C6C403320776173206D616465206C6976652C2077697468206E6F207265706C61792E',200,NULL,NULL,NULL,1.79869305497899341578e+09,1.79869305497899341578e+09,1.79869305497899341578e+09);
INSERT INTO "promotions" VALUES('0663e6dcb76116d7efb7390213a51f78','acme','bill',3,3,'e80b67fb6310925057d5290bce93881b70f50dc0774856219b9eb588a1bf30d6',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc','replaying','The admin key (9540dcfcf634)',NULL,X'546865207265766965776564207265636F72647320617265206265696E67207265706C617965642E',200,NULL,NULL,'0880fc8381e3b8c1',1.79869307191798925406e+09,1.79869305690599966046e+09,NULL);
CREATE TABLE reasons (
	extraction_id TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	tenant TEXT NOT NULL, 
	contract_name TEXT NOT NULL, 
	contract_version INTEGER, 
	CONSTRAINT reasons_pkey PRIMARY KEY (extraction_id, reason), 
	CONSTRAINT reasons_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "reasons" VALUES('0663e6dc570445ccf176827b174eff9b','rule_failed','acme','bill',1);
INSERT INTO "reasons" VALUES('0663e6dc570445ccf176827b174eff9b','rule_failed:small','acme','bill',1);
INSERT INTO "reasons" VALUES('0663e6dc57898379947530c130febae8','rule_failed','acme','bill',1);
INSERT INTO "reasons" VALUES('0663e6dc57898379947530c130febae8','rule_failed:small','acme','bill',1);
INSERT INTO "reasons" VALUES('0663e6dc5826c0434b811d474d08966e','rule_failed','acme','bill',1);
INSERT INTO "reasons" VALUES('0663e6dc5826c0434b811d474d08966e','rule_failed:small','acme','bill',1);
INSERT INTO "reasons" VALUES('0663e6dc58817c2904146857fd9b6a43','reported','acme','bill',1);
INSERT INTO "reasons" VALUES('0663e6dc90ebd0d74ae22f1058a3a603','audit','acme','parcel',1);
INSERT INTO "reasons" VALUES('0663e6dc91e54c0846441f3435f07144','low_confidence','acme','parcel',1);
CREATE TABLE results (
	extraction_id TEXT NOT NULL, 
	result TEXT NOT NULL, 
	CONSTRAINT results_pkey PRIMARY KEY (extraction_id), 
	CONSTRAINT results_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES('0663e6dc2f4e53648ad6714b37e4a8d4','{"record":{"vendor":"Café Zanzibar","total":7400.10},"findings":[],"confidence":0.6175,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.7858,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.7858,"evidence":[{"start":30,"end":37,"text":"7400.10","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":11},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc2ffd6e1795d19a1e8038cd70','{"record":{"vendor":"Café Zanzibar","total":7400.10,"payer":null},"findings":[],"confidence":0.3844,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.7858,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.7858,"evidence":[{"start":30,"end":37,"text":"7400.10","page":null,"boxes":[]}]},"/payer":{"source":"model","confidence":0.6225,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":15},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc307ad6d86270cad1e29e4f4c','{"record":{"vendor":"Café Zanzibar","total":12.50},"findings":[],"confidence":0.6175,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.7858,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.7858,"evidence":[{"start":30,"end":35,"text":"12.50","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc30c41422c074fb53643e0e19','{"record":{"vendor":"Café Zanzibar","total":13.00},"findings":[],"confidence":0.6175,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.7858,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.7858,"evidence":[{"start":30,"end":35,"text":"13.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc3139ea16c7c2741802962477','{"record":{"vendor":"Café Zanzibar","total":81.25},"findings":[],"confidence":0.6175,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.7858,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":1,"boxes":[{"page":1,"left":0.1315,"top":0.0632,"right":0.2361,"bottom":0.0778}]}]},"/total":{"source":"model","confidence":0.7858,"evidence":[{"start":31,"end":36,"text":"81.25","page":2,"boxes":[{"page":2,"left":0.5417,"top":0.6132,"right":0.5834,"bottom":0.6278}]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc361df642331dc1f12a52be32','{"record":null,"findings":[{"code":"unreadable_document","message":"The PDF is damaged or cut short. Save or download it again."}],"fields":{},"usage":{"attempts":0,"prompt_tokens":0,"output_tokens":0},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc3b3ef8bcf04e31b3f48c7df2','{"record":{"vendor":"Café Zanzibar","total":14.00},"findings":[],"confidence":0.33,"calibrated":false,"fields":{"/vendor":{"source":"repair","confidence":0.5744,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"repair","confidence":0.5744,"evidence":[{"start":30,"end":35,"text":"14.00","page":null,"boxes":[]}]}},"usage":{"attempts":2,"prompt_tokens":200,"output_tokens":12},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc3b804a70532c7fd1d76c40f1','{"record":{"vendor":"Café Zanzibar","total":8100},"findings":[],"confidence":null,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":null,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"reviewer","confidence":null,"evidence":[{"start":52,"end":59,"text":"8100.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":11},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc3c314266e9d1dc22882039aa','{"record":{"vendor":"Café Zanzibar","total":9200.00},"findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"confidence":0.6259,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.6309,"evidence":[{"start":30,"end":37,"text":"9200.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":11},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc570445ccf176827b174eff9b','{"record":{"vendor":"Café Zanzibar","total":9300.00},"findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"confidence":0.6259,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.6309,"evidence":[{"start":30,"end":37,"text":"9300.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":11},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc57898379947530c130febae8','{"record":{"vendor":"Café Zanzibar","total":9400.00},"findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"confidence":0.6259,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.6309,"evidence":[{"start":30,"end":37,"text":"9400.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":11},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc5826c0434b811d474d08966e','{"record":{"vendor":"Café Zanzibar","total":9500.00},"findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"confidence":0.6259,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.6309,"evidence":[{"start":30,"end":37,"text":"9500.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":11},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc58817c2904146857fd9b6a43','{"record":{"vendor":"Café Zanzibar","total":15.00},"findings":[{"code":"reported","rule":null,"paths":["/total"],"message":"The total is disputed."}],"confidence":0.9461,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.9537,"evidence":[{"start":30,"end":35,"text":"15.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc595c6b7b441b41724096f68e','{"record":{"vendor":null,"total":16.00},"findings":[],"confidence":0.6175,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.7858,"evidence":[]},"/total":{"source":"model","confidence":0.7858,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"},"normalized":{},"breaks_schema":true}');
INSERT INTO "results" VALUES('0663e6dc5e9c3751ef61d102f2454d21','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5ec70729e74cc2eb97b53f06','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5edab56edbb4f07a35f2482b','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5ef1aaae9183d0384338f43a','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f0591d98aceaa18cb776ee0','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f14feb68505e3ef086654b4','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f2199e58f6c2b2e064f7e4c','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f317e83922d9ce0dcfd8d14','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f3ee567822d48d45a30af5c','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f490e41a0b556ffbc993ca2','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f5507eaad57c90197762858','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f72f3b23239bb9513c16832','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f81e69c18f80f9d7755a406','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5f9efc96f8385df74faba0b7','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5fa7fb3b122ffd65c401df24','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5fafacda8e553d41587f6e48','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5fb8a13b7c838372669c5820','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5fc22ebdd31611fab7fd76ef','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5fe067a20053003c8643cbb8','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc5ff7d18ea60d19da9e03d76f','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc60159e85e64fcd25604ee32d','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6023adb45ef81a30f4d00a2c','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6033f8d3df57ef3ff8b5295d','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc60432b8536a6365d86630b65','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6050ad3983dca00129b3b317','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc605d92a438f23a69b6457f7d','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc606c5e01f6693e39d64026e4','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc607a127a32dc9bd2fc502279','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6088edf4b7c38e8d72020232','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc609d3f03e50349897c28ffbb','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc60bc502e131316df7f05d747','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc60ca9d217f4c47d778457673','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc60d8450e8763596557c5df5c','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc60e7d0f17c9ad5f62386d0db','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc60f369aa0fa0455468451723','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc60ff616639dee95f15055543','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc611a4ac5556d372165c9b11d','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6126afb0e2fee97fca63f4da','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc61318d5a3cd704880e0bde89','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6145af56c58874eab225bde4','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc61514b9e772403a98b46ec2d','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc615c79f4ecb6b1c3706d8b04','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6164bc3f226c863b4f4bce33','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc61713febc2d8e5f5d83297e1','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc617af9951a2b14ee9ec9aae0','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc618f0054633cd29b661022b6','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc61a0aad4fc07e143c73b4d32','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc61af7712d46d4933d4e46628','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc61cbe0bf90c3b1becc0c650d','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc61dbe0042e0d5e67cb8051b7','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc621020575dbdf13b489db952','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc621b85a9faded939ab68245e','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc622f0dca722a4c5309e02cbb','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6239fe96688f77fb3284567d','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62466d3079475cd0a5fcea66','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6250365b62ef1d3d51870f80','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc625d19c4a6c8e1a8e98fdbb8','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62646fae1a04202d67599a8f','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc626e8022133336bf916984e3','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6277031ce97409d313ca4f6b','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc627da7a95120238e6d565acf','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62884b19181b780356c3a8ab','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc628f0b93b467c97926d7ae90','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6295cbc805cdc8030df6951c','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62a054b22fd9de3325de21ac','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62a94f119706ad0feed91dd2','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62b0ccb2bc43d8fc01e66019','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62b88110e5fde776f00c972a','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62c2e2af9c2707a309df85cd','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62d13e8c758c5a71b5c21d1e','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62dc9e50120f4519c90cb873','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc62e7dfe1a1a6ec445144c271','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc630036a954c90ab3aa156ff8','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc6307b58815b1422704c0501a','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc63217878a9d6332bf3663501','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc8f56615aa3681f3d23589790','{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,"fields":{"/size":{"source":"model","confidence":null,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":4},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"},"unlabelled":[],"normalized":{}}');
INSERT INTO "results" VALUES('0663e6dc90ebd0d74ae22f1058a3a603','{"record":{"size":"small"},"findings":[{"code":"audit","rule":null,"paths":[],"message":"Drawn at random for an audit. Check every value against the document."}],"confidence":0.9969,"calibrated":true,"fields":{"/size":{"source":"model","confidence":0.9954,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":4},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc91e54c0846441f3435f07144','{"record":{"size":"large"},"findings":[{"code":"low_confidence","rule":null,"paths":["/size"],"message":"Confidence is 0.029, and an error bound of 40% takes 0.029."}],"confidence":0.0286,"calibrated":true,"fields":{"/size":{"source":"model","confidence":0.0397,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":4},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc9b02a40988eaefc88e12832b','{"record":{"vendor":"Café Zanzibar","total":20.00,"payer":null},"findings":[],"confidence":0.8049,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.9537,"evidence":[{"start":30,"end":35,"text":"20.00","page":null,"boxes":[]}]},"/payer":{"source":"model","confidence":0.8507,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":14},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc9c558255556b583fc5ab48a2','{"record":{"vendor":"Café Zanzibar","total":21.00,"payer":null},"findings":[],"confidence":0.8049,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.9537,"evidence":[{"start":30,"end":35,"text":"21.00","page":null,"boxes":[]}]},"/payer":{"source":"model","confidence":0.8507,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":14},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc9d892d75f7df8ea7ffff3da5','{"record":{"vendor":"Café Zanzibar","total":22.00,"payer":null},"findings":[],"confidence":0.8049,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.9537,"evidence":[{"start":30,"end":35,"text":"22.00","page":null,"boxes":[]}]},"/payer":{"source":"model","confidence":0.8507,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":14},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc9ec1b144f377399b603d45b7','{"record":{"vendor":"Café Zanzibar","total":23.00},"findings":[],"confidence":0.9461,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.9537,"evidence":[{"start":30,"end":35,"text":"23.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "results" VALUES('0663e6dc9ff4be546b09bd0aa974dddb','{"record":{"vendor":"Café Zanzibar","total":17.00},"findings":[],"confidence":0.9461,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.9537,"evidence":[{"start":30,"end":35,"text":"17.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
CREATE TABLE reviews (
	id TEXT NOT NULL, 
	extraction_id TEXT NOT NULL, 
	decision TEXT NOT NULL, 
	reviewer TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	note BLOB, 
	data TEXT NOT NULL, 
	previous TEXT NOT NULL, 
	CONSTRAINT reviews_pkey PRIMARY KEY (id), 
	CONSTRAINT reviews_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "reviews" VALUES('0663e6dc3bed3d42d186e54e2bf84463','0663e6dc3b804a70532c7fd1d76c40f1','accept','The review key (26b45cb21129)',1.79869304880799508097e+09,X'546865206465706F7369742077617320706169642E','{"vendor":"Café Zanzibar","total":8100}','{"record":{"vendor":"Café Zanzibar","total":9100.00},"findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"confidence":0.1819,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.7858,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.2315,"evidence":[{"start":30,"end":37,"text":"9100.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":11},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "reviews" VALUES('0663e6dc56e3bbb8b49b6598eae62e92','0663e6dc3c314266e9d1dc22882039aa','reject','The review key (26b45cb21129)',1.79869305057298231121e+09,X'4E6F74206F7572732E','null','{"record":{"vendor":"Café Zanzibar","total":9200.00},"findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"The rule small does not hold: data.total < 9000"}],"confidence":0.6259,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.6309,"evidence":[{"start":30,"end":37,"text":"9200.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":11},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "reviews" VALUES('0663e6dc591b4c178adc86e21c49fdf4','0663e6dc58817c2904146857fd9b6a43','report','The review key (26b45cb21129)',1.79869305071898841858e+09,X'54686520746F74616C2069732064697370757465642E','null','{"record":{"vendor":"Café Zanzibar","total":15.00},"findings":[],"confidence":0.9461,"calibrated":false,"fields":{"/vendor":{"source":"model","confidence":0.992,"evidence":[{"start":10,"end":23,"text":"Café Zanzibar","page":null,"boxes":[]}]},"/total":{"source":"model","confidence":0.9537,"evidence":[{"start":30,"end":35,"text":"15.00","page":null,"boxes":[]}]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":10},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
INSERT INTO "reviews" VALUES('0663e6dc5eb39fa324088827edd56cb7','0663e6dc5e9c3751ef61d102f2454d21','accept','The admin key (9540dcfcf634)',1.79869305108498930929e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5ed29d6313fbf7338e870a67','0663e6dc5ec70729e74cc2eb97b53f06','accept','The admin key (9540dcfcf634)',1.7986930510929956436e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5eded6f4477938c847f9d6d2','0663e6dc5edab56edbb4f07a35f2482b','accept','The admin key (9540dcfcf634)',1.79869305109601306915e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5ef82b44099dfe5e7c78f0dc','0663e6dc5ef1aaae9183d0384338f43a','accept','The admin key (9540dcfcf634)',1.7986930511030137539e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f09ad63758c1de045571773','0663e6dc5f0591d98aceaa18cb776ee0','accept','The admin key (9540dcfcf634)',1.79869305110699677472e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f1a33b9e70baf1a816d6fdb','0663e6dc5f14feb68505e3ef086654b4','accept','The admin key (9540dcfcf634)',1.79869305111198568344e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f2a008ce8dcdb7f175e90c3','0663e6dc5f2199e58f6c2b2e064f7e4c','accept','The admin key (9540dcfcf634)',1.79869305111600899698e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f3818453a638609d9071196','0663e6dc5f317e83922d9ce0dcfd8d14','accept','The admin key (9540dcfcf634)',1.79869305111898636819e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f42a4c05fbe32cfd8d398d7','0663e6dc5f3ee567822d48d45a30af5c','accept','The admin key (9540dcfcf634)',1.79869305112200379365e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f4f8ea72cb4c9f45df507e2','0663e6dc5f490e41a0b556ffbc993ca2','accept','The admin key (9540dcfcf634)',1.79869305112498092651e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f57fc319de77b1410f67dd9','0663e6dc5f5507eaad57c90197762858','accept','The admin key (9540dcfcf634)',1.7986930511269927025e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f78c15b82eb7971d590c714','0663e6dc5f72f3b23239bb9513c16832','accept','The admin key (9540dcfcf634)',1.79869305113600492476e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5f86ce7b18d8f59400847520','0663e6dc5f81e69c18f80f9d7755a406','accept','The admin key (9540dcfcf634)',1.79869305113898229593e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5fa2f44f683b782cddef5bac','0663e6dc5f9efc96f8385df74faba0b7','accept','The admin key (9540dcfcf634)',1.79869305114698863025e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5faa7817f7e44ece74db302d','0663e6dc5fa7fb3b122ffd65c401df24','accept','The admin key (9540dcfcf634)',1.79869305114799451833e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5fb3190e73f1e07302586d50','0663e6dc5fafacda8e553d41587f6e48','accept','The admin key (9540dcfcf634)',1.79869305115101194383e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5fbb268793b4382560f35e62','0663e6dc5fb8a13b7c838372669c5820','accept','The admin key (9540dcfcf634)',1.79869305115298318861e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5fc62c837803bad9a1086d39','0663e6dc5fc22ebdd31611fab7fd76ef','accept','The admin key (9540dcfcf634)',1.79869305115600085255e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc5fe77dad55e08d4130f51472','0663e6dc5fe067a20053003c8643cbb8','accept','The admin key (9540dcfcf634)',1.79869305116400718686e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc600af7bd0c402f7d8c99bed4','0663e6dc5ff7d18ea60d19da9e03d76f','accept','The admin key (9540dcfcf634)',1.79869305117301940912e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc601b978d3430f12fedf602c2','0663e6dc60159e85e64fcd25604ee32d','accept','The admin key (9540dcfcf634)',1.79869305117800831793e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc60287b227a228e71bee00850','0663e6dc6023adb45ef81a30f4d00a2c','accept','The admin key (9540dcfcf634)',1.79869305118098545071e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc6038722e9e1d0224f9357a30','0663e6dc6033f8d3df57ef3ff8b5295d','accept','The admin key (9540dcfcf634)',1.79869305118500900269e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc6047b16e778dbebe78cb4c97','0663e6dc60432b8536a6365d86630b65','accept','The admin key (9540dcfcf634)',1.79869305118899202341e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc605527b3f35e04f1595b8a46','0663e6dc6050ad3983dca00129b3b317','accept','The admin key (9540dcfcf634)',1.798693051192009449e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc6061be5c472bcd7d96ea3d20','0663e6dc605d92a438f23a69b6457f7d','accept','The admin key (9540dcfcf634)',1.79869305119498682022e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc60705a5acfd1bc8b3da0f4b2','0663e6dc606c5e01f6693e39d64026e4','accept','The admin key (9540dcfcf634)',1798693051.19901,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc607fac925d146fd16046b6cb','0663e6dc607a127a32dc9bd2fc502279','accept','The admin key (9540dcfcf634)',1.79869305120299315453e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc609455a49856a2fcddb76e88','0663e6dc6088edf4b7c38e8d72020232','accept','The admin key (9540dcfcf634)',1.79869305120798206329e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc60a1bb2c0638dc67a3a0b6d5','0663e6dc609d3f03e50349897c28ffbb','accept','The admin key (9540dcfcf634)',1.79869305121200537679e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc60c0fa489a76c91df03c5e6d','0663e6dc60bc502e131316df7f05d747','accept','The admin key (9540dcfcf634)',1.7986930512200117111e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc60cf3dc2b9d115deab136923','0663e6dc60ca9d217f4c47d778457673','accept','The admin key (9540dcfcf634)',1.79869305122298908236e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc60de0df6eeda1769f7704fb2','0663e6dc60d8450e8763596557c5df5c','accept','The admin key (9540dcfcf634)',1.79869305122701215746e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc60ebed02c9ce1d2d5b761b65','0663e6dc60e7d0f17c9ad5f62386d0db','accept','The admin key (9540dcfcf634)',1.79869305123099541667e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc60f7ff95a1892b5dd918bc50','0663e6dc60f369aa0fa0455468451723','accept','The admin key (9540dcfcf634)',1.79869305123401284221e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc61035c8c2c1b2521b106ec98','0663e6dc60ff616639dee95f15055543','accept','The admin key (9540dcfcf634)',1798693051.23699,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc611e0fdd85c00ec8345ede4d','0663e6dc611a4ac5556d372165c9b11d','accept','The admin key (9540dcfcf634)',1.7986930512439906597e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc61298ffe23df6f7ae6f84b7f','0663e6dc6126afb0e2fee97fca63f4da','accept','The admin key (9540dcfcf634)',1.7986930512470080852e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc613ec2d243d89134f4eed018','0663e6dc61318d5a3cd704880e0bde89','accept','The admin key (9540dcfcf634)',1.79869305125199699401e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc614a320f105d40c28f7725e6','0663e6dc6145af56c58874eab225bde4','accept','The admin key (9540dcfcf634)',1.79869305125501441951e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc615745e44ca0ed2df1eb6b0a','0663e6dc61514b9e772403a98b46ec2d','accept','The admin key (9540dcfcf634)',1.79869305125799179082e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc615f03edba6d472b4b222aa6','0663e6dc615c79f4ecb6b1c3706d8b04','accept','The admin key (9540dcfcf634)',1.79869305126000356672e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc6167955ef5aa5ac286916373','0663e6dc6164bc3f226c863b4f4bce33','accept','The admin key (9540dcfcf634)',1.79869305126201510427e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc61749c0dd22e69c8b6289585','0663e6dc61713febc2d8e5f5d83297e1','accept','The admin key (9540dcfcf634)',1.79869305126599812513e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc617e041a373000996183a8df','0663e6dc617af9951a2b14ee9ec9aae0','accept','The admin key (9540dcfcf634)',1798693051.26801,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc619311590daa716d5f69e3e5','0663e6dc618f0054633cd29b661022b6','accept','The admin key (9540dcfcf634)',1.79869305127400445944e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc61a9dffb4b3cff96fee5637c','0663e6dc61a0aad4fc07e143c73b4d32','accept','The admin key (9540dcfcf634)',1.79869305127899360655e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc61b956a78d193a8464bb2979','0663e6dc61af7712d46d4933d4e46628','accept','The admin key (9540dcfcf634)',1.7986930512830166817e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc61d273dd44ccc41cb07f647a','0663e6dc61cbe0bf90c3b1becc0c650d','accept','The admin key (9540dcfcf634)',1.79869305129001736645e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc61f28219816e11d4956bbb6c','0663e6dc61dbe0042e0d5e67cb8051b7','accept','The admin key (9540dcfcf634)',1.79869305129798364643e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc6215ba50e64ad4a563d641ad','0663e6dc621020575dbdf13b489db952','accept','The admin key (9540dcfcf634)',1.79869305130699586869e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62255e73c58df52bc20a42d7','0663e6dc621b85a9faded939ab68245e','accept','The admin key (9540dcfcf634)',1.7986930513110189438e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62330a753bf0e0cd6e779b1e','0663e6dc622f0dca722a4c5309e02cbb','accept','The admin key (9540dcfcf634)',1.798693051315002203e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc624018a1840efe1ae3176266','0663e6dc6239fe96688f77fb3284567d','accept','The admin key (9540dcfcf634)',1.79869305131801962855e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62498bf99b709a2f75e04b03','0663e6dc62466d3079475cd0a5fcea66','accept','The admin key (9540dcfcf634)',1.79869305131999111173e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc625508db5a7fd9c729609606','0663e6dc6250365b62ef1d3d51870f80','accept','The admin key (9540dcfcf634)',1.79869305132300853732e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc625fe664109069a73a8b341e','0663e6dc625d19c4a6c8e1a8e98fdbb8','accept','The admin key (9540dcfcf634)',1.79869305132598590853e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62699030a4dd7e2ab8950f9d','0663e6dc62646fae1a04202d67599a8f','accept','The admin key (9540dcfcf634)',1.79869305132799744604e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62712c95b3968fbf3153ab21','0663e6dc626e8022133336bf916984e3','accept','The admin key (9540dcfcf634)',1.79869305133000898355e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc627947392a4e56cf05234702','0663e6dc6277031ce97409d313ca4f6b','accept','The admin key (9540dcfcf634)',1.79869305133198046685e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc6281a23266151acb4ee3b37f','0663e6dc627da7a95120238e6d565acf','accept','The admin key (9540dcfcf634)',1.79869305133499813079e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc628ab52f59ae89a5afba594f','0663e6dc62884b19181b780356c3a8ab','accept','The admin key (9540dcfcf634)',1.7986930513370096683e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc629147e92822a0336586649e','0663e6dc628f0b93b467c97926d7ae90','accept','The admin key (9540dcfcf634)',1.79869305133898115161e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc6298df85ca16f87a4fb5e93e','0663e6dc6295cbc805cdc8030df6951c','accept','The admin key (9540dcfcf634)',1.79869305134099268916e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62a36d8a556fd3d6029bc2ed','0663e6dc62a054b22fd9de3325de21ac','accept','The admin key (9540dcfcf634)',1.7986930513430044651e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62ac357df51fea7ae60fc8ea','0663e6dc62a94f119706ad0feed91dd2','accept','The admin key (9540dcfcf634)',1.79869305134598159784e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62b39048f3b2c86a29db5084','0663e6dc62b0ccb2bc43d8fc01e66019','accept','The admin key (9540dcfcf634)',1.79869305134698748583e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62bc470b522ca12cc4287623','0663e6dc62b88110e5fde776f00c972a','accept','The admin key (9540dcfcf634)',1.79869305135000491146e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62c654db766758208198af2b','0663e6dc62c2e2af9c2707a309df85cd','accept','The admin key (9540dcfcf634)',1.79869305135201668736e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62d66bdec6b6bbf005266e86','0663e6dc62d13e8c758c5a71b5c21d1e','accept','The admin key (9540dcfcf634)',1.79869305135599970822e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62e076d3d696d780c8dead14','0663e6dc62dc9e50120f4519c90cb873','accept','The admin key (9540dcfcf634)',1.79869305135901713372e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc62f95d324b6b21577ee55b92','0663e6dc62e7dfe1a1a6ec445144c271','accept','The admin key (9540dcfcf634)',1.79869305136501193053e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc630338623ed97c36a6a8b33c','0663e6dc630036a954c90ab3aa156ff8','accept','The admin key (9540dcfcf634)',1.79869305136798906326e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc631c435314a810fa3f6cc6a4','0663e6dc6307b58815b1422704c0501a','accept','The admin key (9540dcfcf634)',1.79869305137398386006e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc6324132bd2eff26ec7b1c9aa','0663e6dc63217878a9d6332bf3663501','accept','The admin key (9540dcfcf634)',1.79869305137599563597e+09,X'496D706F727465642E','{"size":"small"}','null');
INSERT INTO "reviews" VALUES('0663e6dc90ad97331a1fc5394f65906f','0663e6dc8f56615aa3681f3d23589790','accept','The review key (26b45cb21129)',1.79869305436101245879e+09,NULL,'{"size":"small"}','{"record":{"size":"small"},"findings":[{"code":"audit","rule":null,"paths":[],"message":"Drawn at random for an audit. Check every value against the document."}],"confidence":0.9969,"calibrated":true,"fields":{"/size":{"source":"model","confidence":0.9954,"evidence":[]}},"usage":{"attempts":1,"prompt_tokens":100,"output_tokens":4},"provenance":{"model":"scripted","engine":"scripted 1","backend":"llguidance"}}');
CREATE TABLE sessions (
	digest TEXT NOT NULL, 
	key_id TEXT NOT NULL, 
	ends_at DOUBLE NOT NULL, 
	CONSTRAINT sessions_pkey PRIMARY KEY (digest), 
	CONSTRAINT sessions_key_id_fkey FOREIGN KEY(key_id) REFERENCES keys (id) ON DELETE CASCADE
);
INSERT INTO "sessions" VALUES('3e1b19fe851d48b053682bfdbe97ddc312dfbf413615c5ad7dd51d0db577f75f','26b45cb21129',1.79873624764598155027e+09);
CREATE TABLE skips (
	extraction_id TEXT NOT NULL, 
	holder TEXT NOT NULL, 
	until DOUBLE NOT NULL, 
	CONSTRAINT skips_pkey PRIMARY KEY (extraction_id, holder), 
	CONSTRAINT skips_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "skips" VALUES('0663e6dc570445ccf176827b174eff9b','The review key (26b45cb21129)',1.7986966506110026836e+09);
CREATE TABLE snapshots (
	id TEXT NOT NULL, 
	tenant TEXT NOT NULL, 
	name TEXT NOT NULL, 
	state TEXT NOT NULL, 
	frozen TEXT NOT NULL, 
	threshold DOUBLE, 
	progress TEXT, 
	shown_after TEXT, 
	resume_after TEXT, 
	reason TEXT, 
	created_at DOUBLE NOT NULL, 
	shown_at DOUBLE, 
	ended_at DOUBLE, 
	CONSTRAINT snapshots_pkey PRIMARY KEY (id)
);
INSERT INTO "snapshots" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','acme','parcel','in_force','{"basis":{"contract_digest":"42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c","model":"scripted","backend":"llguidance","assay":"0.1.0","max_error":0.4,"counted_paths":["/size"]},"boundary":"0663e6dc61dbe0042e0d5e67cb8051b7","up_to":51,"examples":50,"taught":50,"scorer":{"weights":{"base":0.9163620128803484,"token_odds":1.6146829562725156,"agrees":1.0,"disagrees":-1.0,"layout_odds":0.4,"layout_doubt":-1.0,"similarity":0.4846604240081209,"precedent":1.5348050378705729,"is_near_miss":-1.5,"is_respelled":-1.0,"is_null":-0.5,"has_evidence":0.3,"is_repaired":-1.0,"has_finding":-2.5,"0bae5208":-0.08363798711965156},"record_weights":{"base":-0.06851520683948366,"product_odds":4.338489016071282},"calibrated":true},"plan":{"max_error":0.4,"thresholds":[0.9968981344736662,0.028958630177871814,0.028668771026345685,0.0],"looks":[{"labels":25,"risk":0.025},{"labels":50,"risk":0.008333333333333333},{"labels":125,"risk":0.004166666666666667}]},"number":1,"origin":"0663e6dc61dbe0042e0d5e67cb8051b7"}',2.86687710263456851933e-02,'{"reviewed":26,"reviews_needed":24,"shown":{"threshold":0.028668771026345685,"labels":25,"accepted":18,"wrong":1},"curve":[{"threshold":0.9970401658601271,"labels":26,"accepted":3,"wrong":0},{"threshold":0.9968981344736662,"labels":26,"accepted":18,"wrong":0},{"threshold":0.028958630177871814,"labels":26,"accepted":19,"wrong":1},{"threshold":0.028668771026345685,"labels":26,"accepted":19,"wrong":1},{"threshold":0.028643036926165877,"labels":26,"accepted":26,"wrong":8}]}','0663e6dc8d6cf85a6096fadad4ec112f',NULL,NULL,1.79869305316898536687e+09,1.7986930541530072689e+09,NULL);
CREATE TABLE submissions (
	extraction_id TEXT NOT NULL, 
	metadata TEXT NOT NULL, 
	webhook TEXT, 
	inputs TEXT NOT NULL, 
	text BLOB, 
	CONSTRAINT submissions_pkey PRIMARY KEY (extraction_id), 
	CONSTRAINT submissions_extraction_id_fkey FOREIGN KEY(extraction_id) REFERENCES extractions (id) ON DELETE CASCADE
);
INSERT INTO "submissions" VALUES('0663e6dc2f4e53648ad6714b37e4a8d4','{"row":17}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C20373430302E3130');
INSERT INTO "submissions" VALUES('0663e6dc2ffd6e1795d19a1e8038cd70','{"row":17}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C20373430302E3130');
INSERT INTO "submissions" VALUES('0663e6dc307ad6d86270cad1e29e4f4c','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2031322E35300A0020E0A4A8E0A4AEE0A4B8E0A58DE0A4A4E0A58720F09FA7BE');
INSERT INTO "submissions" VALUES('0663e6dc30c41422c074fb53643e0e19','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2031332E3030');
INSERT INTO "submissions" VALUES('0663e6dc3139ea16c7c2741802962477','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A0C546F74616C2038312E3235');
INSERT INTO "submissions" VALUES('0663e6dc361df642331dc1f12a52be32','{}',NULL,'{}',X'');
INSERT INTO "submissions" VALUES('0663e6dc3b3ef8bcf04e31b3f48c7df2','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2031342E3030');
INSERT INTO "submissions" VALUES('0663e6dc3b804a70532c7fd1d76c40f1','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C20393130302E30300A4C657373206465706F7369743A20383130302E3030');
INSERT INTO "submissions" VALUES('0663e6dc3c314266e9d1dc22882039aa','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C20393230302E3030');
INSERT INTO "submissions" VALUES('0663e6dc570445ccf176827b174eff9b','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C20393330302E3030');
INSERT INTO "submissions" VALUES('0663e6dc57898379947530c130febae8','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C20393430302E3030');
INSERT INTO "submissions" VALUES('0663e6dc5826c0434b811d474d08966e','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C20393530302E3030');
INSERT INTO "submissions" VALUES('0663e6dc58817c2904146857fd9b6a43','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2031352E3030');
INSERT INTO "submissions" VALUES('0663e6dc595c6b7b441b41724096f68e','{}',NULL,'{}',NULL);
INSERT INTO "submissions" VALUES('0663e6dc5e9c3751ef61d102f2454d21','{"case":"34"}',NULL,'{}',X'50617263656C2033342066726F6D20746865206465706F740A3836653530313439203635383636313331203261396530623335');
INSERT INTO "submissions" VALUES('0663e6dc5ec70729e74cc2eb97b53f06','{"case":"61"}',NULL,'{}',X'50617263656C2036312066726F6D20746865206465706F740A6430323966613361203935653137346131203939333438353766');
INSERT INTO "submissions" VALUES('0663e6dc5edab56edbb4f07a35f2482b','{"case":"17"}',NULL,'{}',X'50617263656C2031372066726F6D20746865206465706F740A3435323335343066203135303463643137203130306334383335');
INSERT INTO "submissions" VALUES('0663e6dc5ef1aaae9183d0384338f43a','{"case":"74"}',NULL,'{}',X'50617263656C2037342066726F6D20746865206465706F740A6562363234646265203536656236363230206165363230383063');
INSERT INTO "submissions" VALUES('0663e6dc5f0591d98aceaa18cb776ee0','{"case":"29"}',NULL,'{}',X'50617263656C2032392066726F6D20746865206465706F740A3335313335616161203663633233383931206234306362336633');
INSERT INTO "submissions" VALUES('0663e6dc5f14feb68505e3ef086654b4','{"case":"7"}',NULL,'{}',X'50617263656C20372066726F6D20746865206465706F740A3739303236393962206534326338613865203436666262623435');
INSERT INTO "submissions" VALUES('0663e6dc5f2199e58f6c2b2e064f7e4c','{"case":"14"}',NULL,'{}',X'50617263656C2031342066726F6D20746865206465706F740A3835323761383931206532323431333639203530666633326361');
INSERT INTO "submissions" VALUES('0663e6dc5f317e83922d9ce0dcfd8d14','{"case":"57"}',NULL,'{}',X'50617263656C2035372066726F6D20746865206465706F740A6338333736343963206365343366323732203931333865373263');
INSERT INTO "submissions" VALUES('0663e6dc5f3ee567822d48d45a30af5c','{"case":"63"}',NULL,'{}',X'50617263656C2036332066726F6D20746865206465706F740A6461346561326135203530366632363933206561653139306439');
INSERT INTO "submissions" VALUES('0663e6dc5f490e41a0b556ffbc993ca2','{"case":"1"}',NULL,'{}',X'50617263656C20312066726F6D20746865206465706F740A3662383662323733206666333466636531203964366238303465');
INSERT INTO "submissions" VALUES('0663e6dc5f5507eaad57c90197762858','{"case":"6"}',NULL,'{}',X'50617263656C20362066726F6D20746865206465706F740A6537663663303131203737366538646237206364333330623534');
INSERT INTO "submissions" VALUES('0663e6dc5f72f3b23239bb9513c16832','{"case":"43"}',NULL,'{}',X'50617263656C2034332066726F6D20746865206465706F740A3434636237333063203432303438306130203437376235303561');
INSERT INTO "submissions" VALUES('0663e6dc5f81e69c18f80f9d7755a406','{"case":"0"}',NULL,'{}',X'50617263656C20302066726F6D20746865206465706F740A3566656365623636206666633836663338206439353237383663');
INSERT INTO "submissions" VALUES('0663e6dc5f9efc96f8385df74faba0b7','{"case":"18"}',NULL,'{}',X'50617263656C2031382066726F6D20746865206465706F740A3465633935393966206332303364313736206133303135333663');
INSERT INTO "submissions" VALUES('0663e6dc5fa7fb3b122ffd65c401df24','{"case":"38"}',NULL,'{}',X'50617263656C2033382066726F6D20746865206465706F740A6165613932313332206334636265623236203365366163326266');
INSERT INTO "submissions" VALUES('0663e6dc5fafacda8e553d41587f6e48','{"case":"28"}',NULL,'{}',X'50617263656C2032382066726F6D20746865206465706F740A3539653139373036206435316433396636203637313163323635');
INSERT INTO "submissions" VALUES('0663e6dc5fb8a13b7c838372669c5820','{"case":"2"}',NULL,'{}',X'50617263656C20322066726F6D20746865206465706F740A6434373335653361203236356531366565206530336635393731');
INSERT INTO "submissions" VALUES('0663e6dc5fc22ebdd31611fab7fd76ef','{"case":"9"}',NULL,'{}',X'50617263656C20392066726F6D20746865206465706F740A3139353831653237206465376365643030206666316365353062');
INSERT INTO "submissions" VALUES('0663e6dc5fe067a20053003c8643cbb8','{"case":"71"}',NULL,'{}',X'50617263656C2037312066726F6D20746865206465706F740A3766323235336437206532323862323261203038626461316630');
INSERT INTO "submissions" VALUES('0663e6dc5ff7d18ea60d19da9e03d76f','{"case":"49"}',NULL,'{}',X'50617263656C2034392066726F6D20746865206465706F740A3065313764616361203566336531373566203434386261636163');
INSERT INTO "submissions" VALUES('0663e6dc60159e85e64fcd25604ee32d','{"case":"31"}',NULL,'{}',X'50617263656C2033312066726F6D20746865206465706F740A6562316533336538206138316236393762203735383535616636');
INSERT INTO "submissions" VALUES('0663e6dc6023adb45ef81a30f4d00a2c','{"case":"72"}',NULL,'{}',X'50617263656C2037322066726F6D20746865206465706F740A3837323236313632203034323137656464206233396537646639');
INSERT INTO "submissions" VALUES('0663e6dc6033f8d3df57ef3ff8b5295d','{"case":"56"}',NULL,'{}',X'50617263656C2035362066726F6D20746865206465706F740A3736383862366566203532353535393632206430303866666638');
INSERT INTO "submissions" VALUES('0663e6dc60432b8536a6365d86630b65','{"case":"26"}',NULL,'{}',X'50617263656C2032362066726F6D20746865206465706F740A3566396334616230203863616337343537206539313131613330');
INSERT INTO "submissions" VALUES('0663e6dc6050ad3983dca00129b3b317','{"case":"33"}',NULL,'{}',X'50617263656C2033332066726F6D20746865206465706F740A6336663361633537203934346135333134203930636433393930');
INSERT INTO "submissions" VALUES('0663e6dc605d92a438f23a69b6457f7d','{"case":"46"}',NULL,'{}',X'50617263656C2034362066726F6D20746865206465706F740A3235666330653730203936666336353337203138323032646333');
INSERT INTO "submissions" VALUES('0663e6dc606c5e01f6693e39d64026e4','{"case":"12"}',NULL,'{}',X'50617263656C2031322066726F6D20746865206465706F740A3662353164343331206466356437663134203163626563656363');
INSERT INTO "submissions" VALUES('0663e6dc607a127a32dc9bd2fc502279','{"case":"20"}',NULL,'{}',X'50617263656C2032302066726F6D20746865206465706F740A6635636133386637203438613164366561206637323662386134');
INSERT INTO "submissions" VALUES('0663e6dc6088edf4b7c38e8d72020232','{"case":"13"}',NULL,'{}',X'50617263656C2031332066726F6D20746865206465706F740A3366646261333566203034646338633436203239383663393932');
INSERT INTO "submissions" VALUES('0663e6dc609d3f03e50349897c28ffbb','{"case":"19"}',NULL,'{}',X'50617263656C2031392066726F6D20746865206465706F740A3934303066316232203163623532376437206661336433656162');
INSERT INTO "submissions" VALUES('0663e6dc60bc502e131316df7f05d747','{"case":"50"}',NULL,'{}',X'50617263656C2035302066726F6D20746865206465706F740A3161363536323539203065663139643130203435643036633430');
INSERT INTO "submissions" VALUES('0663e6dc60ca9d217f4c47d778457673','{"case":"48"}',NULL,'{}',X'50617263656C2034382066726F6D20746865206465706F740A3938303130626439203237306639623130203062363231346132');
INSERT INTO "submissions" VALUES('0663e6dc60d8450e8763596557c5df5c','{"case":"53"}',NULL,'{}',X'50617263656C2035332066726F6D20746865206465706F740A3238353864636431203035376433656165203766376435663738');
INSERT INTO "submissions" VALUES('0663e6dc60e7d0f17c9ad5f62386d0db','{"case":"70"}',NULL,'{}',X'50617263656C2037302066726F6D20746865206465706F740A6666356131616530203132616661356434206338383963353061');
INSERT INTO "submissions" VALUES('0663e6dc60f369aa0fa0455468451723','{"case":"24"}',NULL,'{}',X'50617263656C2032342066726F6D20746865206465706F740A6332333536303639206539643165373963206139323433373831');
INSERT INTO "submissions" VALUES('0663e6dc60ff616639dee95f15055543','{"case":"69"}',NULL,'{}',X'50617263656C2036392066726F6D20746865206465706F740A6337356362363661206532386438656263203665646564303032');
INSERT INTO "submissions" VALUES('0663e6dc611a4ac5556d372165c9b11d','{"case":"30"}',NULL,'{}',X'50617263656C2033302066726F6D20746865206465706F740A3632346236306335203863396438626662203666663138383663');
INSERT INTO "submissions" VALUES('0663e6dc6126afb0e2fee97fca63f4da','{"case":"59"}',NULL,'{}',X'50617263656C2035392066726F6D20746865206465706F740A3365316539363765203962373933653930203866386561653833');
INSERT INTO "submissions" VALUES('0663e6dc61318d5a3cd704880e0bde89','{"case":"22"}',NULL,'{}',X'50617263656C2032322066726F6D20746865206465706F740A3738356633656337206562333266333062203930636430666366');
INSERT INTO "submissions" VALUES('0663e6dc6145af56c58874eab225bde4','{"case":"55"}',NULL,'{}',X'50617263656C2035352066726F6D20746865206465706F740A3032643230626264203765333934616435203939396134636562');
INSERT INTO "submissions" VALUES('0663e6dc61514b9e772403a98b46ec2d','{"case":"60"}',NULL,'{}',X'50617263656C2036302066726F6D20746865206465706F740A3339666139656331203930656565376236206634646666313130');
INSERT INTO "submissions" VALUES('0663e6dc615c79f4ecb6b1c3706d8b04','{"case":"23"}',NULL,'{}',X'50617263656C2032332066726F6D20746865206465706F740A3533356661333064203765323564643861203439663135333637');
INSERT INTO "submissions" VALUES('0663e6dc6164bc3f226c863b4f4bce33','{"case":"36"}',NULL,'{}',X'50617263656C2033362066726F6D20746865206465706F740A3736613530383837206438663163326539203330313735353432');
INSERT INTO "submissions" VALUES('0663e6dc61713febc2d8e5f5d83297e1','{"case":"64"}',NULL,'{}',X'50617263656C2036342066726F6D20746865206465706F740A6136386234313263203432383235353566203135353436636636');
INSERT INTO "submissions" VALUES('0663e6dc617af9951a2b14ee9ec9aae0','{"case":"67"}',NULL,'{}',X'50617263656C2036372066726F6D20746865206465706F740A3439643138306563206635363133323831203935373162663339');
INSERT INTO "submissions" VALUES('0663e6dc618f0054633cd29b661022b6','{"case":"42"}',NULL,'{}',X'50617263656C2034322066726F6D20746865206465706F740A3733343735636234203061353638653864206138613034356365');
INSERT INTO "submissions" VALUES('0663e6dc61a0aad4fc07e143c73b4d32','{"case":"52"}',NULL,'{}',X'50617263656C2035322066726F6D20746865206465706F740A3431636663306431206632643132376230203435353562373234');
INSERT INTO "submissions" VALUES('0663e6dc61af7712d46d4933d4e46628','{"case":"68"}',NULL,'{}',X'50617263656C2036382066726F6D20746865206465706F740A6132313835356461203038636231303264203164323137633533');
INSERT INTO "submissions" VALUES('0663e6dc61cbe0bf90c3b1becc0c650d','{"case":"47"}',NULL,'{}',X'50617263656C2034372066726F6D20746865206465706F740A3331343839303536206530393136643539206665336164643739');
INSERT INTO "submissions" VALUES('0663e6dc61dbe0042e0d5e67cb8051b7','{"case":"51"}',NULL,'{}',X'50617263656C2035312066726F6D20746865206465706F740A3033316234616635203139376563333061203932366634386366');
INSERT INTO "submissions" VALUES('0663e6dc621020575dbdf13b489db952','{"case":"35"}',NULL,'{}',X'50617263656C2033352066726F6D20746865206465706F740A3966313430323561206630303635623330206534376532336562');
INSERT INTO "submissions" VALUES('0663e6dc621b85a9faded939ab68245e','{"case":"62"}',NULL,'{}',X'50617263656C2036322066726F6D20746865206465706F740A3831623861303366203937653837383763203533666531613836');
INSERT INTO "submissions" VALUES('0663e6dc622f0dca722a4c5309e02cbb','{"case":"5"}',NULL,'{}',X'50617263656C20352066726F6D20746865206465706F740A6566326431323764206533376239343262206161643036313435');
INSERT INTO "submissions" VALUES('0663e6dc6239fe96688f77fb3284567d','{"case":"11"}',NULL,'{}',X'50617263656C2031312066726F6D20746865206465706F740A3466633832623236206165636234376432203836386334656662');
INSERT INTO "submissions" VALUES('0663e6dc62466d3079475cd0a5fcea66','{"case":"65"}',NULL,'{}',X'50617263656C2036352066726F6D20746865206465706F740A3130386339393562203935336338613335203536313130336532');
INSERT INTO "submissions" VALUES('0663e6dc6250365b62ef1d3d51870f80','{"case":"73"}',NULL,'{}',X'50617263656C2037332066726F6D20746865206465706F740A3936303631653932206635386534626463206465653733646633');
INSERT INTO "submissions" VALUES('0663e6dc625d19c4a6c8e1a8e98fdbb8','{"case":"25"}',NULL,'{}',X'50617263656C2032352066726F6D20746865206465706F740A6237613536383733206364373731663263203434366433363962');
INSERT INTO "submissions" VALUES('0663e6dc62646fae1a04202d67599a8f','{"case":"45"}',NULL,'{}',X'50617263656C2034352066726F6D20746865206465706F740A3831313738366164203161653734616466206464323064643033');
INSERT INTO "submissions" VALUES('0663e6dc626e8022133336bf916984e3','{"case":"3"}',NULL,'{}',X'50617263656C20332066726F6D20746865206465706F740A3465303734303835203632626564623862203630636530356331');
INSERT INTO "submissions" VALUES('0663e6dc6277031ce97409d313ca4f6b','{"case":"10"}',NULL,'{}',X'50617263656C2031302066726F6D20746865206465706F740A3461343464633135203336343230346138203066653830653930');
INSERT INTO "submissions" VALUES('0663e6dc627da7a95120238e6d565acf','{"case":"8"}',NULL,'{}',X'50617263656C20382066726F6D20746865206465706F740A3263363234323332206364643232313737203132393464666262');
INSERT INTO "submissions" VALUES('0663e6dc62884b19181b780356c3a8ab','{"case":"16"}',NULL,'{}',X'50617263656C2031362066726F6D20746865206465706F740A6231376566366431203963376135623165206538336239303763');
INSERT INTO "submissions" VALUES('0663e6dc628f0b93b467c97926d7ae90','{"case":"41"}',NULL,'{}',X'50617263656C2034312066726F6D20746865206465706F740A3364393134663933203438633963633066206638613739373136');
INSERT INTO "submissions" VALUES('0663e6dc6295cbc805cdc8030df6951c','{"case":"40"}',NULL,'{}',X'50617263656C2034302066726F6D20746865206465706F740A6435396563656431206465643037663834206331343535393266');
INSERT INTO "submissions" VALUES('0663e6dc62a054b22fd9de3325de21ac','{"case":"27"}',NULL,'{}',X'50617263656C2032372066726F6D20746865206465706F740A3637303637316364203937343034313536203232366535303739');
INSERT INTO "submissions" VALUES('0663e6dc62a94f119706ad0feed91dd2','{"case":"39"}',NULL,'{}',X'50617263656C2033392066726F6D20746865206465706F740A3062393138393433206466303936326263203761313832346330');
INSERT INTO "submissions" VALUES('0663e6dc62b0ccb2bc43d8fc01e66019','{"case":"58"}',NULL,'{}',X'50617263656C2035382066726F6D20746865206465706F740A3632303865663066203737353063313131203534386366393062');
INSERT INTO "submissions" VALUES('0663e6dc62b88110e5fde776f00c972a','{"case":"37"}',NULL,'{}',X'50617263656C2033372066726F6D20746865206465706F740A3761363162353337203031626566646165203065656566666165');
INSERT INTO "submissions" VALUES('0663e6dc62c2e2af9c2707a309df85cd','{"case":"4"}',NULL,'{}',X'50617263656C20342066726F6D20746865206465706F740A3462323237373737206434646431666336203163366638383466');
INSERT INTO "submissions" VALUES('0663e6dc62d13e8c758c5a71b5c21d1e','{"case":"54"}',NULL,'{}',X'50617263656C2035342066726F6D20746865206465706F740A3266636133343664206236353631383731203032636538303661');
INSERT INTO "submissions" VALUES('0663e6dc62dc9e50120f4519c90cb873','{"case":"32"}',NULL,'{}',X'50617263656C2033322066726F6D20746865206465706F740A6532396339633138203063363237396230206230326162643661');
INSERT INTO "submissions" VALUES('0663e6dc62e7dfe1a1a6ec445144c271','{"case":"21"}',NULL,'{}',X'50617263656C2032312066726F6D20746865206465706F740A3666346236363132203132356662336130206461656364323739');
INSERT INTO "submissions" VALUES('0663e6dc630036a954c90ab3aa156ff8','{"case":"44"}',NULL,'{}',X'50617263656C2034342066726F6D20746865206465706F740A3731656534356133206330646239613938203635663733313364');
INSERT INTO "submissions" VALUES('0663e6dc6307b58815b1422704c0501a','{"case":"15"}',NULL,'{}',X'50617263656C2031352066726F6D20746865206465706F740A6536323966613635203938643733323736203866376337323662');
INSERT INTO "submissions" VALUES('0663e6dc63217878a9d6332bf3663501','{"case":"66"}',NULL,'{}',X'50617263656C2036362066726F6D20746865206465706F740A3361646139326632203862346365646133203835363265626630');
INSERT INTO "submissions" VALUES('0663e6dc8f56615aa3681f3d23589790','{}',NULL,'{}',X'50617263656C203130312066726F6D20746865206465706F740A3136646333363861203839623432386232203438353438343331');
INSERT INTO "submissions" VALUES('0663e6dc90ebd0d74ae22f1058a3a603','{}',NULL,'{}',X'50617263656C203130322066726F6D20746865206465706F740A3337383334663266203235373632663233206531663734613533');
INSERT INTO "submissions" VALUES('0663e6dc91e54c0846441f3435f07144','{}',NULL,'{}',X'50617263656C203130352066726F6D20746865206465706F740A3132353365393337203365373831623735203030323636636161');
INSERT INTO "submissions" VALUES('0663e6dc9b02a40988eaefc88e12832b','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2032302E3030');
INSERT INTO "submissions" VALUES('0663e6dc9c558255556b583fc5ab48a2','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2032312E3030');
INSERT INTO "submissions" VALUES('0663e6dc9d892d75f7df8ea7ffff3da5','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2032322E3030');
INSERT INTO "submissions" VALUES('0663e6dc9ec1b144f377399b603d45b7','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2032332E3030');
INSERT INTO "submissions" VALUES('0663e6dc9ff4be546b09bd0aa974dddb','{}','http://127.0.0.1:38207/refused','{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2031372E3030');
INSERT INTO "submissions" VALUES('0663e6dcb5d70a300dd13ce6d536321b','{}',NULL,'{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2031382E3030');
INSERT INTO "submissions" VALUES('0663e6dcb6eb56191494610bf6e1e5c9','{}','http://127.0.0.1:38207/new','{}',X'42696C6C2066726F6D20436166C3A9205A616E7A696261720A546F74616C2031392E3030');
INSERT INTO "submissions" VALUES('0663e6dcb72a5daf98738fb1716e3b6b','{}',NULL,'{}',X'');
CREATE TABLE tenants (
	name TEXT NOT NULL, 
	cache_salt TEXT NOT NULL, 
	webhook_secret TEXT NOT NULL, 
	CONSTRAINT tenants_pkey PRIMARY KEY (name)
);
INSERT INTO "tenants" VALUES('acme','073fc06826f3b337c91d6aff56276f9d9955d28bbde66acd08e44d3d31efbe9b','whsec_XWPQPv5pyay6wjbpdwe0HpdgyRiSvhUhOIv2+I3YGS0=');
INSERT INTO "tenants" VALUES('globex','093ca1e42fb5bb3f2f5851cd0c5e389a9e3c81ec0238d82563681c4757e4505d','whsec_CivKLuStmWKs1DebkUwQnF/DO4DzdaOo9zAhgIDlae0=');
CREATE TABLE trials (
	snapshot_id TEXT NOT NULL, 
	extraction_id TEXT NOT NULL, 
	is_read BOOLEAN NOT NULL, 
	confidence DOUBLE, 
	wrong BOOLEAN, 
	CONSTRAINT trials_pkey PRIMARY KEY (snapshot_id, extraction_id), 
	CONSTRAINT trials_snapshot_id_fkey FOREIGN KEY(snapshot_id) REFERENCES snapshots (id) ON DELETE CASCADE
);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc621020575dbdf13b489db952',1,2.86430369261658768209e-02,1);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc621b85a9faded939ab68245e',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc622f0dca722a4c5309e02cbb',1,2.89586301778718135935e-02,1);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc6239fe96688f77fb3284567d',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62466d3079475cd0a5fcea66',1,2.86430369261658768209e-02,1);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc6250365b62ef1d3d51870f80',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc625d19c4a6c8e1a8e98fdbb8',1,2.86430369261658768209e-02,1);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62646fae1a04202d67599a8f',1,2.86430369261658768209e-02,1);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc626e8022133336bf916984e3',1,9.97040165860127114427e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc6277031ce97409d313ca4f6b',1,2.86430369261658768209e-02,1);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc627da7a95120238e6d565acf',1,9.97040165860127114427e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62884b19181b780356c3a8ab',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc628f0b93b467c97926d7ae90',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc6295cbc805cdc8030df6951c',1,2.86430369261658768209e-02,1);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62a054b22fd9de3325de21ac',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62a94f119706ad0feed91dd2',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62b0ccb2bc43d8fc01e66019',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62b88110e5fde776f00c972a',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62c2e2af9c2707a309df85cd',1,9.97040165860127114427e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62d13e8c758c5a71b5c21d1e',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62dc9e50120f4519c90cb873',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc62e7dfe1a1a6ec445144c271',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc630036a954c90ab3aa156ff8',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc6307b58815b1422704c0501a',1,2.86430369261658768209e-02,1);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc63217878a9d6332bf3663501',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc8f56615aa3681f3d23589790',1,9.96898134473666153176e-01,0);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc90ebd0d74ae22f1058a3a603',0,NULL,NULL);
INSERT INTO "trials" VALUES('0663e6dc7e7b84384ef2c7b682b39c10','0663e6dc91e54c0846441f3435f07144',0,NULL,NULL);
CREATE TABLE versions (
	tenant TEXT NOT NULL, 
	name TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT versions_pkey PRIMARY KEY (tenant, name, version)
);
INSERT INTO "versions" VALUES('acme','bill',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc',1.79869304790600824349e+09);
INSERT INTO "versions" VALUES('acme','bill',2,'0ccf21b9453c9f0ecca589ccf53d8d04c80b4e2226fbefe683d8dec363dfa8dd',1.79869304793401050572e+09);
INSERT INTO "versions" VALUES('acme','bill',3,'e80b67fb6310925057d5290bce93881b70f50dc0774856219b9eb588a1bf30d6',1.7986930479480118751e+09);
INSERT INTO "versions" VALUES('acme','parcel',1,'42dd366d7ac2c1ac5f323f4d940bbd8cf6df5a9b655da0f32239c0bc9e31275c',1.79869304795698380476e+09);
INSERT INTO "versions" VALUES('acme','receipt',1,'d4c9d50a0ffc0916c3d535cb60b387440795bcb27d4fcce521280c7c5a4b85cc',1.79869304796800756453e+09);
CREATE INDEX calibrations_due ON calibrations (due_at);
CREATE INDEX extractions_by_contract ON extractions (tenant, contract_name, id);
CREATE INDEX extractions_by_status_and_contract ON extractions (tenant, status, contract_name, id);
CREATE INDEX extractions_by_version ON extractions (tenant, contract_name, contract_version, id);
CREATE UNIQUE INDEX extractions_by_idempotency ON extractions (tenant, idempotency_digest) WHERE idempotency_digest IS NOT NULL;
CREATE INDEX extractions_by_status ON extractions (tenant, status, id);
CREATE INDEX extractions_by_tenant ON extractions (tenant, id);
CREATE INDEX extractions_expiring ON extractions (tenant, contract_name, created_at) WHERE decided_at IS NOT NULL AND expired_at IS NULL;
CREATE INDEX extractions_in_review ON extractions (tenant, contract_name, id) WHERE status = 'needs_review';
CREATE INDEX extractions_queued ON extractions (lane, turn) WHERE status = 'queued';
CREATE INDEX extractions_queued_by_tenant ON extractions (tenant, lane, turn) WHERE status = 'queued';
CREATE INDEX extractions_reviewed ON extractions (tenant, contract_name, id) WHERE decided_by = 'reviewer';
CREATE INDEX extractions_running ON extractions (due_at) WHERE status = 'running';
CREATE UNIQUE INDEX promotions_by_name ON promotions (tenant, name, number);
CREATE INDEX promotions_by_status ON promotions (status, due_at);
CREATE INDEX snapshots_by_name ON snapshots (tenant, name, state);
CREATE INDEX audits_by_extraction ON audits (extraction_id);
CREATE INDEX deliveries_by_extraction ON deliveries (extraction_id);
CREATE INDEX deliveries_due ON deliveries (due_at);
CREATE INDEX examples_by_name ON examples (tenant, name, serial);
CREATE INDEX labels_by_name ON labels (tenant, name, extraction_id);
CREATE INDEX labels_by_text ON labels (tenant, name, text_digest, extraction_id);
CREATE INDEX reasons_by_contract ON reasons (tenant, contract_name, reason, extraction_id);
CREATE INDEX reasons_by_tenant ON reasons (tenant, reason, extraction_id);
CREATE INDEX reviews_by_extraction ON reviews (extraction_id);
CREATE INDEX submissions_hooked ON submissions (extraction_id) WHERE text IS NULL AND webhook IS NOT NULL;
CREATE INDEX trials_by_extraction ON trials (extraction_id);
CREATE INDEX example_words_by_serial ON example_words (serial);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('examples',77);
COMMIT;
