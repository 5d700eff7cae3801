BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE announced_runs (
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	run_id BIGINT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, sha, run_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "announced_runs" VALUES(6000000001,'951670647cdcb4cc43d240a0e70ab91519d9eda6',6000001001,1798518620.0);
INSERT INTO "announced_runs" VALUES(6000000001,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',6000001006,1798518633.0);
INSERT INTO "announced_runs" VALUES(6000000001,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c',6000001014,1798518647.0);
INSERT INTO "announced_runs" VALUES(6000000001,'0cd3661967a75eeb82a63e763d7534ee981b5626',6000001022,1798518654.0);
INSERT INTO "announced_runs" VALUES(7000000001,'c6d2a3079026b03229830f86eaf0943ae2618415',7000000101,1798518660.0);
INSERT INTO "announced_runs" VALUES(7000000001,'c6d2a3079026b03229830f86eaf0943ae2618415',7000000105,1798518663.0);
INSERT INTO "announced_runs" VALUES(7000000001,'9b82a6fef8bb852c4e3fc43fcb7ba950bdcaa61c',7000002001,1798518671.0);
INSERT INTO "announced_runs" VALUES(7000000001,'05c1a11614879fd28314d640ed5af723206f7b0f',7000003001,1798518686.0);
INSERT INTO "announced_runs" VALUES(7000000001,'d87318acb62998f756555145998e8155f3219c8b',7000004001,1798518701.0);
INSERT INTO "announced_runs" VALUES(7000000001,'6bc65e722b120c603e346b793c325269116b5b5b',7000005001,1798518726.0);
INSERT INTO "announced_runs" VALUES(7000000001,'9f02abb222f8bb04a312b7aa3b662ec5edbdfedf',7000006001,1798518735.0);
INSERT INTO "announced_runs" VALUES(7000000001,'8c14be420c37d716a1165f84af9540994deadeba',7000007001,1798518744.0);
INSERT INTO "announced_runs" VALUES(7000000001,'f403cc87071307541554c68a2f4581e37ae5cbd4',7000100001,1798518753.0);
INSERT INTO "announced_runs" VALUES(7000000001,'7b33f66bb82c8c708217d885c92f35f4bb78ed7f',7000101001,1798518760.0);
INSERT INTO "announced_runs" VALUES(7000000001,'fa92d236b555fa6159d1120ca0007bfc87eecbbb',7000102001,1798518768.0);
INSERT INTO "announced_runs" VALUES(7000000001,'08d1559f9efccb58a69c1abfb54ad70636830a18',7000103001,1798518776.0);
INSERT INTO "announced_runs" VALUES(7000000001,'63350920a08f9bb9f88654a97cb0800821798e54',7000104001,1798518784.0);
INSERT INTO "announced_runs" VALUES(7000000001,'22756e4a8fa01c26f136a2b4074e82214ef199eb',7000105001,1798518792.0);
INSERT INTO "announced_runs" VALUES(6000000001,'d772c69e7af4f43e17400b6289f045cf6422adb3',6000002001,1798518804.0);
INSERT INTO "announced_runs" VALUES(7000000001,'c42ab65f066ad70f90492e79b09ba6544ba00a2c',7000200001,1798518811.0);
CREATE TABLE backfills (
	repository_id BIGINT NOT NULL, 
	since DOUBLE NOT NULL, 
	reached DOUBLE NOT NULL, 
	runs INTEGER NOT NULL, 
	due_at DOUBLE, 
	PRIMARY KEY (repository_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "backfills" VALUES(6000000001,1.79730901656215500826e+09,1.79730901656215500826e+09,0,NULL);
INSERT INTO "backfills" VALUES(7000000001,1.79730901979043173784e+09,1.79730901979043173784e+09,0,NULL);
INSERT INTO "backfills" VALUES(7000300001,1.79730902879797697067e+09,1.79860502879797697064e+09,0,1.79851862879797697071e+09);
CREATE TABLE base_waits (
	repository_id BIGINT NOT NULL, 
	pull BIGINT NOT NULL, 
	job TEXT NOT NULL, 
	branch TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, pull, job), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "base_waits" VALUES(7000000001,2,'#1','main',1.79851862089459681509e+09);
CREATE TABLE baselines (
	repository_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	job_id BIGINT NOT NULL, 
	digest BLOB NOT NULL, 
	at DOUBLE NOT NULL, versions JSON, 
	PRIMARY KEY (repository_id, name), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "baselines" VALUES(6000000001,'6000001003:main:test',6000001004,X'57524231000000000DAE1804ABE02D10FD370019010FC72A8137F650410D105428D5907F115DC184E18F56A10D1010BB8B6FBEC1',1.79851861965739822386e+09,'{}');
INSERT INTO "baselines" VALUES(7000000001,'7000000103:main:test',7000000104,X'57524231000000000DAE1804FD370019010FC72A8137F650410D10540B11227E28D5907F115DC184E18F56A10D1010BB8B6FBEC1',1.79851862047537493704e+09,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
CREATE TABLE branch_jobs (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	job_key TEXT NOT NULL, 
	workflow_id BIGINT NOT NULL, 
	job TEXT NOT NULL, 
	passed BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id, job_key), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "branch_jobs" VALUES(7000000001,7000100001,'e95d963fbe283cfce9cd234c',7000000107,'soak',0,1798518748.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000100001,'b00d97d64ed3daf5f7b2b1d8',7000000107,'load',1,1798518748.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000100001,'aadb839ac15d436ab08e2aba',7000000107,'fuzz',1,1798518748.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000100001,'4c4f21bfef33a14dcd0e00c4',7000000107,'leaks',1,1798518748.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000101001,'1d22e266c1f9473c011b04be',7000000107,'soak',0,1798518755.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000101001,'5fff5faaa37da14047e0c530',7000000107,'load',1,1798518755.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000101001,'1e7aedc56284968e8fbf969c',7000000107,'fuzz',1,1798518755.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000101001,'7949a2f84849623c5cab1861',7000000107,'leaks',1,1798518755.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000102001,'dba0e603e27c29648a76859a',7000000107,'soak',0,1798518763.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000102001,'76e4bd597ab256c364bf0ba8',7000000107,'load',1,1798518763.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000102001,'09f3ca374c9f196919b5ea87',7000000107,'fuzz',1,1798518763.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000102001,'8a105e349a7ff81900316f9f',7000000107,'leaks',1,1798518763.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000103001,'49c474f2550138a165ebe51f',7000000107,'soak',0,1798518771.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000103001,'ca5435d49e5c6b804d190737',7000000107,'load',1,1798518771.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000103001,'695447d4abd5b521b580185a',7000000107,'fuzz',1,1798518771.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000103001,'22fc38aecc06dc3b8ba0ef8e',7000000107,'leaks',1,1798518771.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000104001,'12c59f98919f32981dd188d7',7000000107,'soak',0,1798518779.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000104001,'165da533b4028e4b728f3d9f',7000000107,'load',1,1798518779.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000104001,'9108f9d7be61c7a152fe4ca0',7000000107,'fuzz',1,1798518779.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000104001,'ceee0995a0ec415c56bb1dc8',7000000107,'leaks',1,1798518779.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000105001,'2dff92c61f09a90e50a13f32',7000000107,'soak',0,1798518787.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000105001,'a4318e31c4e04c36b8ecb501',7000000107,'load',1,1798518787.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000105001,'dd31144cd992a856b16f9279',7000000107,'fuzz',1,1798518787.0);
INSERT INTO "branch_jobs" VALUES(7000000001,7000105001,'6c3cb604949b8f3a084b0209',7000000107,'leaks',1,1798518787.0);
CREATE TABLE branch_runs (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	workflow_id BIGINT NOT NULL, 
	workflow TEXT NOT NULL, 
	sha TEXT NOT NULL, 
	url TEXT NOT NULL, 
	conclusion TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	ended_at DOUBLE NOT NULL, 
	listed BOOLEAN NOT NULL, 
	PRIMARY KEY (repository_id, run_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "branch_runs" VALUES(6000000001,6000001001,6000001003,'CI','951670647cdcb4cc43d240a0e70ab91519d9eda6','https://github.example/acme/app/actions/runs/6000001001','success',1798518618.0,1798518620.0,0);
INSERT INTO "branch_runs" VALUES(7000000001,7000000101,7000000103,'CI','c6d2a3079026b03229830f86eaf0943ae2618415','https://github.example/bazaar/shop/actions/runs/7000000101','success',1798518658.0,1798518660.0,0);
INSERT INTO "branch_runs" VALUES(7000000001,7000000105,7000000107,'Nightly','c6d2a3079026b03229830f86eaf0943ae2618415','https://github.example/bazaar/shop/actions/runs/7000000105','success',1798518661.0,1798518663.0,0);
INSERT INTO "branch_runs" VALUES(7000000001,7000100001,7000000107,'Nightly','f403cc87071307541554c68a2f4581e37ae5cbd4','https://github.example/bazaar/shop/actions/runs/7000100001','failure',1798518748.0,1798518753.0,1);
INSERT INTO "branch_runs" VALUES(7000000001,7000101001,7000000107,'Nightly','7b33f66bb82c8c708217d885c92f35f4bb78ed7f','https://github.example/bazaar/shop/actions/runs/7000101001','failure',1798518755.0,1798518760.0,1);
INSERT INTO "branch_runs" VALUES(7000000001,7000102001,7000000107,'Nightly','fa92d236b555fa6159d1120ca0007bfc87eecbbb','https://github.example/bazaar/shop/actions/runs/7000102001','failure',1798518763.0,1798518768.0,1);
INSERT INTO "branch_runs" VALUES(7000000001,7000103001,7000000107,'Nightly','08d1559f9efccb58a69c1abfb54ad70636830a18','https://github.example/bazaar/shop/actions/runs/7000103001','failure',1798518771.0,1798518776.0,1);
INSERT INTO "branch_runs" VALUES(7000000001,7000104001,7000000107,'Nightly','63350920a08f9bb9f88654a97cb0800821798e54','https://github.example/bazaar/shop/actions/runs/7000104001','failure',1798518779.0,1798518784.0,1);
INSERT INTO "branch_runs" VALUES(7000000001,7000105001,7000000107,'Nightly','22756e4a8fa01c26f136a2b4074e82214ef199eb','https://github.example/bazaar/shop/actions/runs/7000105001','failure',1798518787.0,1798518792.0,1);
INSERT INTO "branch_runs" VALUES(7000000001,7000200001,7000000107,'Nightly','c42ab65f066ad70f90492e79b09ba6544ba00a2c','https://github.example/bazaar/shop/actions/runs/7000200001','failure',1798518809.0,1798518811.0,0);
CREATE TABLE chores (
	name TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "chores" VALUES('redeliver',1.79851861677206897732e+09);
INSERT INTO "chores" VALUES('watch',1.79851861688578844073e+09);
INSERT INTO "chores" VALUES('prune',1.79851861678657889368e+09);
CREATE TABLE commands (
	repository_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	pull BIGINT NOT NULL, 
	throttle TEXT NOT NULL, 
	done BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, "key"), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "commands" VALUES(6000000001,'6000001010-0',1,'rerun maintainer',1,1.79851861764904642111e+09);
INSERT INTO "commands" VALUES(6000000001,'6000001018-0',2,'rerun maintainer',1,1.7985186187816591263e+09);
INSERT INTO "commands" VALUES(7000000001,'7000002501-0',2,'known maintainer',1,1.79851862064315080641e+09);
INSERT INTO "commands" VALUES(7000000001,'7000003501-0',3,'waive maintainer',1,1.79851862167269659041e+09);
INSERT INTO "commands" VALUES(7000000001,'7000004501-0',4,'real maintainer',1,1.7985186228617961407e+09);
INSERT INTO "commands" VALUES(7000000001,'7000005501-0',5,'rerun excused',1,1.79851862383433055872e+09);
CREATE TABLE commits (
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	pull BIGINT NOT NULL, 
	in_merge_queue BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, sha, pull), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "commits" VALUES(6000000001,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',1,0,1.79851861699888515471e+09);
INSERT INTO "commits" VALUES(6000000001,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',0,0,1.79851861716517710688e+09);
INSERT INTO "commits" VALUES(6000000001,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c',2,0,1.79851861822887706759e+09);
INSERT INTO "commits" VALUES(6000000001,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c',0,0,1.79851861838011217115e+09);
INSERT INTO "commits" VALUES(6000000001,'0cd3661967a75eeb82a63e763d7534ee981b5626',3,0,1.79851861942042350766e+09);
INSERT INTO "commits" VALUES(6000000001,'0cd3661967a75eeb82a63e763d7534ee981b5626',0,0,1.79851861953147268294e+09);
INSERT INTO "commits" VALUES(7000000001,'9b82a6fef8bb852c4e3fc43fcb7ba950bdcaa61c',2,0,1.79851862004861974718e+09);
INSERT INTO "commits" VALUES(7000000001,'9b82a6fef8bb852c4e3fc43fcb7ba950bdcaa61c',0,0,1.79851862036683154107e+09);
INSERT INTO "commits" VALUES(7000000001,'05c1a11614879fd28314d640ed5af723206f7b0f',3,0,1.79851862092706084252e+09);
INSERT INTO "commits" VALUES(7000000001,'05c1a11614879fd28314d640ed5af723206f7b0f',0,0,1.79851862126017498968e+09);
INSERT INTO "commits" VALUES(7000000001,'d87318acb62998f756555145998e8155f3219c8b',4,0,1.79851862203956842423e+09);
INSERT INTO "commits" VALUES(7000000001,'d87318acb62998f756555145998e8155f3219c8b',0,0,1.79851862239286136623e+09);
INSERT INTO "commits" VALUES(7000000001,'6bc65e722b120c603e346b793c325269116b5b5b',5,0,1.79851862313934326171e+09);
INSERT INTO "commits" VALUES(7000000001,'6bc65e722b120c603e346b793c325269116b5b5b',0,0,1.79851862348304247863e+09);
INSERT INTO "commits" VALUES(7000000001,'9f02abb222f8bb04a312b7aa3b662ec5edbdfedf',6,0,1.79851862419241476055e+09);
INSERT INTO "commits" VALUES(7000000001,'9f02abb222f8bb04a312b7aa3b662ec5edbdfedf',0,0,1.79851862480082511901e+09);
INSERT INTO "commits" VALUES(7000000001,'8c14be420c37d716a1165f84af9540994deadeba',7,0,1.79851862512595367434e+09);
INSERT INTO "commits" VALUES(7000000001,'8c14be420c37d716a1165f84af9540994deadeba',0,0,1.79851862545433378217e+09);
INSERT INTO "commits" VALUES(7000000001,'f403cc87071307541554c68a2f4581e37ae5cbd4',0,0,1.79851862582160425185e+09);
INSERT INTO "commits" VALUES(7000000001,'7b33f66bb82c8c708217d885c92f35f4bb78ed7f',0,0,1.79851862625083875656e+09);
INSERT INTO "commits" VALUES(7000000001,'fa92d236b555fa6159d1120ca0007bfc87eecbbb',0,0,1.79851862672178792958e+09);
INSERT INTO "commits" VALUES(7000000001,'08d1559f9efccb58a69c1abfb54ad70636830a18',0,0,1.798518627204875946e+09);
INSERT INTO "commits" VALUES(7000000001,'63350920a08f9bb9f88654a97cb0800821798e54',0,0,1.79851862764201545713e+09);
INSERT INTO "commits" VALUES(7000000001,'22756e4a8fa01c26f136a2b4074e82214ef199eb',0,0,1.79851862814930748939e+09);
INSERT INTO "commits" VALUES(6000000001,'35ee403ebb4eaa10f5f33b4835e7f9a480814d88',3,0,1.79851862851446032522e+09);
INSERT INTO "commits" VALUES(6000000001,'d772c69e7af4f43e17400b6289f045cf6422adb3',4,0,1.79851862854617476463e+09);
INSERT INTO "commits" VALUES(6000000001,'64da2c021dd5f07f3fb93c77e924f7e8461e7ea5',5,0,1.79851862856344747549e+09);
CREATE TABLE deliveries (
	guid TEXT NOT NULL, 
	received BOOLEAN NOT NULL, 
	asked_again INTEGER NOT NULL, 
	asked_for BIGINT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (guid)
);
INSERT INTO "deliveries" VALUES('97cd854f-ffc6-4272-b887-442d7007788f',1,0,NULL,1.7985186165621550083e+09);
INSERT INTO "deliveries" VALUES('d11b1cfc-35c3-4add-8b57-0b364f821674',1,0,NULL,1.79851861694247293476e+09);
INSERT INTO "deliveries" VALUES('eed06d65-3e14-4c80-8136-0e28dcff5bd5',1,0,NULL,1.79851861699888515471e+09);
INSERT INTO "deliveries" VALUES('29786948-4d3f-48a4-b81d-a683add77ead',1,0,NULL,1.79851861707936549182e+09);
INSERT INTO "deliveries" VALUES('8ce0164f-3a76-4fbf-b5d3-5a7b64852f40',1,0,NULL,1.79851861711459946628e+09);
INSERT INTO "deliveries" VALUES('f50ad33f-13f4-418d-bdfa-916ef5873054',1,0,NULL,1.7985186176280879974e+09);
INSERT INTO "deliveries" VALUES('c49aed49-7d9c-4b0a-b688-30cded967b6e',1,0,NULL,1.79851861787733364106e+09);
INSERT INTO "deliveries" VALUES('8e8317c2-e364-4cb3-907a-3d2264ccb209',1,0,NULL,1.79851861792377471925e+09);
INSERT INTO "deliveries" VALUES('61bf079d-d388-4a3a-a914-81d02b927674',1,0,NULL,1.79851861796341514583e+09);
INSERT INTO "deliveries" VALUES('7f9a6e80-b6e8-41e8-a0f6-c5ae94321fab',1,0,NULL,1.79851861822887706759e+09);
INSERT INTO "deliveries" VALUES('f417b2d0-a00f-4586-a7e3-aef3910618e3',1,0,NULL,1.79851861830940365789e+09);
INSERT INTO "deliveries" VALUES('15cb1d97-a1b1-4af3-b3b0-3f91d5c27e25',1,0,NULL,1.79851861833232069018e+09);
INSERT INTO "deliveries" VALUES('de83037a-db23-4bfd-a239-09db9aceb5c7',1,0,NULL,1.7985186187582194805e+09);
INSERT INTO "deliveries" VALUES('8b6c09ff-e43b-4b41-800d-f37e969c3d60',1,0,NULL,1.79851861909073019031e+09);
INSERT INTO "deliveries" VALUES('67b5c147-6dbf-46cd-8ec8-11fb5b9c6bd7',1,0,NULL,1798518619.14296);
INSERT INTO "deliveries" VALUES('9c5dd4f8-8f38-416f-8983-d2fe5956eb6f',1,0,NULL,1.79851861919333863258e+09);
INSERT INTO "deliveries" VALUES('207c6e62-c32f-4ea7-a4a0-7fdbbd9cf3f6',1,0,NULL,1.79851861942042350766e+09);
INSERT INTO "deliveries" VALUES('a6ef1b2b-23c1-4832-bc61-4e498e5b752b',1,0,NULL,1.79851861948073983195e+09);
INSERT INTO "deliveries" VALUES('d83c8729-f835-4e3e-bc00-a970f2ef3bdb',1,0,NULL,1.79851861949684858326e+09);
INSERT INTO "deliveries" VALUES('cd75918f-c521-46fa-8a7b-65722a3a4cbe',1,0,NULL,1.79851861979043173788e+09);
INSERT INTO "deliveries" VALUES('2733dd05-39f4-4a6c-b0cc-304792531453',1,0,NULL,1.79851861981554460526e+09);
INSERT INTO "deliveries" VALUES('35ecb40e-1b5b-4f2e-91d3-2454d67527ef',1,0,NULL,1.79851861994966220857e+09);
INSERT INTO "deliveries" VALUES('54fc97d2-259d-40df-a360-9be4277c80a9',1,0,NULL,1.79851862001982808116e+09);
INSERT INTO "deliveries" VALUES('2299a43a-1db1-4b5d-b511-afe242a6bb89',1,0,NULL,1.79851862004861974718e+09);
INSERT INTO "deliveries" VALUES('ce446054-62eb-475b-82a6-17d94bf5ffa8',1,0,NULL,1.7985186201875052452e+09);
INSERT INTO "deliveries" VALUES('80fcd57e-01bb-4514-8e69-63e0cb1f68d1',1,0,NULL,1.79851862023416924482e+09);
INSERT INTO "deliveries" VALUES('2f03dcda-24c4-4187-abcc-efe367ba5d86',1,0,NULL,1.79851862028358769418e+09);
INSERT INTO "deliveries" VALUES('abbfcdf1-a1c1-454b-8de5-880494dae9ab',1,0,NULL,1.79851862030392313008e+09);
INSERT INTO "deliveries" VALUES('d54eb8b9-7e64-435d-9c47-f93845558057',1,0,NULL,1.79851862062592720986e+09);
INSERT INTO "deliveries" VALUES('827453ed-3df4-41ce-9f82-d8ff2c1f56a0',1,0,NULL,1.79851862092706084252e+09);
INSERT INTO "deliveries" VALUES('230c3024-01fe-48e6-8c60-a1a81c541596',1,0,NULL,1.79851862110558509823e+09);
INSERT INTO "deliveries" VALUES('915f86e0-8504-41d2-a78d-c08180c5b5f9',1,0,NULL,1.79851862114246606829e+09);
INSERT INTO "deliveries" VALUES('98bb1c9d-0bd8-4019-87a9-b25d800b6f31',1,0,NULL,1.79851862118500638006e+09);
INSERT INTO "deliveries" VALUES('c8fbd5e2-464e-4db1-90a6-3d0a8655682e',1,0,NULL,1.79851862121012187004e+09);
INSERT INTO "deliveries" VALUES('8d19f54d-0d3f-4c09-b93d-c4fca5f60f32',1,0,NULL,1.79851862164040875429e+09);
INSERT INTO "deliveries" VALUES('176a60cb-a4da-4430-a8b5-eb25a9a93bc5',1,0,NULL,1.79851862203956842423e+09);
INSERT INTO "deliveries" VALUES('c58ac846-aacc-4e04-83c7-e5ad0f27d46f',1,0,NULL,1.79851862220688033106e+09);
INSERT INTO "deliveries" VALUES('620345fb-9550-4b6f-8e7a-d73c5c846780',1,0,NULL,1.79851862225656151774e+09);
INSERT INTO "deliveries" VALUES('8798271b-09fc-4120-915a-61bb36988ce4',1,0,NULL,1.79851862230089116099e+09);
INSERT INTO "deliveries" VALUES('f9197c51-fa43-4f81-9699-21d5e212a75c',1,0,NULL,1.79851862233826136593e+09);
INSERT INTO "deliveries" VALUES('7f19e714-100c-41f7-bf0c-5c2aefeb87ff',1,0,NULL,1.79851862283933091159e+09);
INSERT INTO "deliveries" VALUES('bc6cddcf-e970-4015-88fb-c4cc221f6956',1,0,NULL,1.79851862313934326171e+09);
INSERT INTO "deliveries" VALUES('47947e14-8182-4f15-9ee7-bc23cc709eff',1,0,NULL,1.79851862329579830174e+09);
INSERT INTO "deliveries" VALUES('c5123497-a7fa-471e-b5f9-4a4db9334dc7',1,0,NULL,1.79851862334894752504e+09);
INSERT INTO "deliveries" VALUES('0ca6127c-8f62-4827-be81-ea609e9dbe93',1,0,NULL,1.79851862338836956025e+09);
INSERT INTO "deliveries" VALUES('8a9a3f53-f231-46db-b66f-398864efb2d1',1,0,NULL,1.79851862342234373095e+09);
INSERT INTO "deliveries" VALUES('af68a639-d076-4be3-a4ee-fb7f354cd0b8',1,0,NULL,1.79851862381606483459e+09);
INSERT INTO "deliveries" VALUES('e5d978c7-6ea3-466f-a0aa-9f9334466bb1',1,0,NULL,1.79851862413700103755e+09);
INSERT INTO "deliveries" VALUES('12817f44-0575-4810-aa48-63e43f59384d',1,0,NULL,1.79851862415314197544e+09);
INSERT INTO "deliveries" VALUES('f43ab56c-dd81-4721-9d91-4293c1978d92',1,0,NULL,1.79851862417615413662e+09);
INSERT INTO "deliveries" VALUES('3afcd89c-7dfd-4cc8-9b97-a8e1f99fb4db',1,0,NULL,1.79851862419241476055e+09);
INSERT INTO "deliveries" VALUES('b6468a3a-4eff-46e0-bd04-0376a2374dc3',1,0,NULL,1.79851862465459132189e+09);
INSERT INTO "deliveries" VALUES('3665fd6c-4ea4-40f8-bb83-c0c0cabb9ecc',1,0,NULL,1.79851862468633794784e+09);
INSERT INTO "deliveries" VALUES('e40ac495-13ac-49fb-aa3c-d13103dc1949',1,0,NULL,1.79851862471950507162e+09);
INSERT INTO "deliveries" VALUES('ded2a355-91a0-4bf2-9749-667e28a48882',1,0,NULL,1.79851862475693082812e+09);
INSERT INTO "deliveries" VALUES('4b66807b-26dc-4fb9-b2b2-5f78cee5ef2b',1,0,NULL,1.79851862512595367434e+09);
INSERT INTO "deliveries" VALUES('3fc9b890-9dad-479a-a560-782ccd5f9a8a',1,0,NULL,1.79851862527860379215e+09);
INSERT INTO "deliveries" VALUES('808096ed-dd61-4f86-9be5-ad0cc2623bac',1,0,NULL,1.7985186253219826221e+09);
INSERT INTO "deliveries" VALUES('0db5d4ca-13b4-4155-bc67-17fe4cb0fdb0',1,0,NULL,1.79851862537242364881e+09);
INSERT INTO "deliveries" VALUES('8e677df5-5a31-4d9f-b8dc-a2f3c942a9e8',1,0,NULL,1.79851862539294624328e+09);
INSERT INTO "deliveries" VALUES('3ca6a781-4b00-45a5-89a7-570da76eea42',1,0,NULL,1.7985186257255527973e+09);
INSERT INTO "deliveries" VALUES('908215a1-2d03-410b-ba33-7fec97372143',1,0,NULL,1.79851862578323960306e+09);
INSERT INTO "deliveries" VALUES('7c0795ea-e3f5-4d2c-9fb4-e0762db70a0b',1,0,NULL,1.79851862587243342401e+09);
INSERT INTO "deliveries" VALUES('a8f9dd17-0016-44bd-a15f-25b396cc1030',1,0,NULL,1.79851862610321712497e+09);
INSERT INTO "deliveries" VALUES('d95d1ef8-4ee8-41b5-aa80-14c654fc02f5',1,0,NULL,1.79851862619532871243e+09);
INSERT INTO "deliveries" VALUES('18f38554-58f9-4ab9-ae33-865b8731b12d',1,0,NULL,1.79851862634453678129e+09);
INSERT INTO "deliveries" VALUES('8024d6ef-5e56-4cce-b9e5-b7f41615c2d8',1,0,NULL,1.79851862660778617861e+09);
INSERT INTO "deliveries" VALUES('56cc8743-c8c1-4616-9392-3c9dfb77b4bd',1,0,NULL,1.79851862667619967462e+09);
INSERT INTO "deliveries" VALUES('1e65bb2b-0cad-42c2-8030-fc689c1047e5',1,0,NULL,1.79851862679167342181e+09);
INSERT INTO "deliveries" VALUES('dac85907-a8e3-4e9a-a1e7-deba4bc4af78',1,0,NULL,1.79851862707963061332e+09);
INSERT INTO "deliveries" VALUES('cef063c5-da81-4b8c-b6e1-a138bc67766a',1,0,NULL,1.79851862715523362155e+09);
INSERT INTO "deliveries" VALUES('c52be3f2-dc5c-4efc-9a17-b65e9cbba4eb',1,0,NULL,1.79851862729413127894e+09);
INSERT INTO "deliveries" VALUES('11039b03-96b6-466d-96ad-7661ac918f80',1,0,NULL,1.79851862752672171587e+09);
INSERT INTO "deliveries" VALUES('ac3c6fda-7343-431d-9301-b538b7a9bbe4',1,0,NULL,1.79851862759277653699e+09);
INSERT INTO "deliveries" VALUES('9c365d6d-8619-4310-8cfd-1dc61cca689f',1,0,NULL,1.7985186277583880424e+09);
INSERT INTO "deliveries" VALUES('68ebea2f-0bdf-4aa4-8cd3-4e1a422bfed9',1,0,NULL,1.79851862801822018626e+09);
INSERT INTO "deliveries" VALUES('abfc6720-766f-412a-913f-ce9911a5125d',1,0,NULL,1.7985186280977416038e+09);
INSERT INTO "deliveries" VALUES('815f429e-6267-4a72-a9e3-40ae52d2b8ba',1,0,NULL,1.79851862822450733183e+09);
INSERT INTO "deliveries" VALUES('701450e7-742d-4932-b2a5-684c773e5a03',1,0,NULL,1.79851862851446032522e+09);
INSERT INTO "deliveries" VALUES('97a43f55-9bd3-447b-9b5e-264de06e35a6',1,0,NULL,1.79851862854617476463e+09);
INSERT INTO "deliveries" VALUES('74eb1064-f3d9-44b8-8775-2e0d611ad2d6',1,0,NULL,1.79851862856344747549e+09);
INSERT INTO "deliveries" VALUES('3c6e05bc-ee4f-4f7a-9d6f-66d04a562bb9',1,0,NULL,1.79851862860744309427e+09);
INSERT INTO "deliveries" VALUES('ebc79b10-7357-4e43-aab1-7f8c26da83f2',1,0,NULL,1.79851862862245035173e+09);
INSERT INTO "deliveries" VALUES('9fae2568-eb5d-462c-a5a7-efb1cd3850c7',1,0,NULL,1.79851862864224839211e+09);
INSERT INTO "deliveries" VALUES('be0cdc67-aaae-4476-bb48-0d5c065335fb',1,0,NULL,1.79851862866278910633e+09);
INSERT INTO "deliveries" VALUES('c96a7148-d2e6-423a-8746-9fd0aa33bfe4',1,0,NULL,1.79851862867895412444e+09);
INSERT INTO "deliveries" VALUES('62a8b040-bed2-4cf9-9441-deac24206b67',1,0,NULL,1.79851862869022440915e+09);
INSERT INTO "deliveries" VALUES('c6fa1eae-ebe5-4764-b1ad-1434c8795258',1,0,NULL,1.79851862873162794114e+09);
INSERT INTO "deliveries" VALUES('b84a6556-f5b2-4b28-bef2-bb5f92b7c10c',1,0,NULL,1.79851862874218654635e+09);
INSERT INTO "deliveries" VALUES('7c53d855-d27a-4b74-97a1-0568f0cb6825',1,0,NULL,1.79851862877224564552e+09);
INSERT INTO "deliveries" VALUES('7a040fe7-5d59-4550-a861-50ebaccefda3',1,0,NULL,1.79851862878340983389e+09);
INSERT INTO "deliveries" VALUES('b30a133b-f5c8-45d9-b2d0-27c051b71d43',1,0,NULL,1.79851862879797697071e+09);
CREATE TABLE installations (
	id BIGINT NOT NULL, 
	paused_until DOUBLE NOT NULL, 
	next_write_at DOUBLE NOT NULL, permissions_changed_at DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "installations" VALUES(6000000002,0.0,1.79851861975910854341e+09,NULL);
INSERT INTO "installations" VALUES(7000000002,0.0,1.79851862842544436456e+09,1.79851861981554460526e+09);
CREATE TABLE jobs (
	repository_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	job_id BIGINT, 
	name TEXT NOT NULL, 
	url TEXT NOT NULL, 
	conclusion TEXT NOT NULL, 
	sha TEXT NOT NULL, 
	pull BIGINT, 
	author TEXT NOT NULL, 
	from_fork BOOLEAN NOT NULL, 
	base TEXT, 
	at DOUBLE NOT NULL, 
	seconds DOUBLE NOT NULL, 
	rules_digest TEXT NOT NULL, 
	facts JSON NOT NULL, 
	diagnosis JSON NOT NULL, 
	gap TEXT, 
	tries INTEGER NOT NULL, 
	read_at DOUBLE NOT NULL, 
	verdict TEXT, 
	rerun_passed BOOLEAN, issue BIGINT, versions JSON, 
	PRIMARY KEY (repository_id, "key"), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES(6000000001,'8e1792c7bc691d6938d919ae',6000001008,'test','https://github.example/acme/app/actions/runs/6000001006/job/6000001008','failure','5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',1,'first',0,'main',1798518625.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "=================================== FAILURES ==================================="}, {"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 15, "text": "=========================== short test summary info ============================"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 18, "text": "Process completed with exit code 1."}], "brief": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "ca6cd6c9d7b737e5916c", "text": "tests/test_app.py::test_delivery: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_delivery", "rule": null, "context": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_delivery", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 10}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_delivery"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_delivery", "notes": [], "runners_up": [{"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.7985186173375458718e+09,'needs_fix',1,NULL,'{}');
INSERT INTO "jobs" VALUES(6000000001,'b469fb7db476611b65cdae1a',6000001016,'test','https://github.example/acme/app/actions/runs/6000001014/job/6000001016','failure','1310d2fb3999eb72c0b5523286f1a2e3364ba95c',2,'second',0,'main',1798518639.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "=================================== FAILURES ==================================="}, {"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 15, "text": "=========================== short test summary info ============================"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 18, "text": "Process completed with exit code 1."}], "brief": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "ca6cd6c9d7b737e5916c", "text": "tests/test_app.py::test_delivery: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_delivery", "rule": null, "context": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_delivery", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 10}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_delivery"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_delivery", "notes": [], "runners_up": [{"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851861851232790951e+09,'needs_fix',1,NULL,'{}');
INSERT INTO "jobs" VALUES(6000000001,'1d6480714afca58da75c9aea',6000001024,'test','https://github.example/acme/app/actions/runs/6000001022/job/6000001024','failure','0cd3661967a75eeb82a63e763d7534ee981b5626',3,'third',0,'main',1798518653.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "rule": null, "title": null, "advice": null, "link": null, "signals": ["no rule knows it, but it is worded as an error", "it is near the step''s exit", "it is absent from the passing log"], "veto": null}, "excerpt": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}, {"line": 11, "text": "Process completed with exit code 1."}], "brief": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "failures": [{"fingerprint": "b105fb43b9b8918178c7", "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "test": null, "rule": null, "context": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "reproduce": null, "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": null, "path_line": null, "line_in_step": 4}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": [], "flaky_tests": [], "reproduce": null, "notes": [], "runners_up": [], "sure": false, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.7985186196729297638e+09,'needs_look',NULL,NULL,'{}');
INSERT INTO "jobs" VALUES(7000000001,'3abfc0946eb9e26e523ee264',7000002003,'test','https://github.example/bazaar/shop/actions/runs/7000002001/job/7000002003','failure','9b82a6fef8bb852c4e3fc43fcb7ba950bdcaa61c',2,'first',0,'main',1798518670.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 17, "text": "FAILED tests/test_app.py::test_refund - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "Successfully installed numpy-2.2.1 pytest-8.3.4"}, {"line": 11, "text": "=================================== FAILURES ==================================="}, {"line": 12, "text": "________________________________ test_refund _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_refund"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "=========================== short test summary info ============================"}, {"line": 17, "text": "FAILED tests/test_app.py::test_refund - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 19, "text": "Process completed with exit code 1."}], "brief": [{"line": 12, "text": "________________________________ test_refund _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_refund"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "FAILED tests/test_app.py::test_refund - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "473276b9e5a337abfb1c", "text": "tests/test_app.py::test_refund: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_refund", "rule": null, "context": [{"line": 12, "text": "________________________________ test_refund _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_refund"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_refund", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 11}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_refund"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_refund", "notes": [], "runners_up": [{"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851862041797327992e+09,'known_issue',NULL,1,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
INSERT INTO "jobs" VALUES(7000000001,'143a1f095e0e687f1736e591',7000003003,'test','https://github.example/bazaar/shop/actions/runs/7000003001/job/7000003003','failure','05c1a11614879fd28314d640ed5af723206f7b0f',3,'second',0,'main',1798518685.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 17, "text": "FAILED tests/test_app.py::test_total - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "Successfully installed numpy-2.2.1 pytest-8.3.4"}, {"line": 11, "text": "=================================== FAILURES ==================================="}, {"line": 12, "text": "________________________________ test_total _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_total"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "=========================== short test summary info ============================"}, {"line": 17, "text": "FAILED tests/test_app.py::test_total - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 19, "text": "Process completed with exit code 1."}], "brief": [{"line": 12, "text": "________________________________ test_total _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_total"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "FAILED tests/test_app.py::test_total - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "c39c03b649eb276c8c9f", "text": "tests/test_app.py::test_total: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_total", "rule": null, "context": [{"line": 12, "text": "________________________________ test_total _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_total"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_total", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 11}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_total"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_total", "notes": [], "runners_up": [{"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851862133037614828e+09,'needs_fix',NULL,NULL,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
INSERT INTO "jobs" VALUES(7000000001,'6e67531bf192f9280b975f01',7000004003,'test','https://github.example/bazaar/shop/actions/runs/7000004001/job/7000004003','failure','d87318acb62998f756555145998e8155f3219c8b',4,'third',0,'main',1798518700.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 10, "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function.", "category": "network", "blame": "infra", "rule": "git-transfer-failed", "title": "A git transfer broke off", "advice": "Re-run the job. Transferring less, as with a shallow clone, makes this rarer.", "link": null, "signals": ["a known signature", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function."}, {"line": 11, "text": "fatal: early EOF"}, {"line": 12, "text": "Process completed with exit code 1."}], "brief": [{"line": 10, "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function."}, {"line": 11, "text": "fatal: early EOF"}], "failures": [{"fingerprint": "a85f2521a3fa9e923402", "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function.", "category": "network", "blame": "infra", "test": null, "rule": "git-transfer-failed", "context": [{"line": 10, "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function."}, {"line": 11, "text": "fatal: early EOF"}], "reproduce": null, "veto": null, "phase": null, "transient": true, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": null, "path_line": null, "line_in_step": 4}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": [], "flaky_tests": [], "reproduce": null, "notes": [], "runners_up": [{"line": 11, "text": "fatal: early EOF", "why_lost": "it follows an earlier error", "rule": "git-transfer-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851862246727800366e+09,'needs_fix',NULL,NULL,'{}');
INSERT INTO "jobs" VALUES(7000000001,'0d8d09dda73486e9f5d0e965',7000005003,'test','https://github.example/bazaar/shop/actions/runs/7000005001/job/7000005003','failure','6bc65e722b120c603e346b793c325269116b5b5b',5,'fourth',0,'main',1798518715.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 10, "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function.", "category": "network", "blame": "infra", "rule": "git-transfer-failed", "title": "A git transfer broke off", "advice": "Re-run the job. Transferring less, as with a shallow clone, makes this rarer.", "link": null, "signals": ["a known signature", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function."}, {"line": 11, "text": "fatal: early EOF"}, {"line": 12, "text": "Process completed with exit code 1."}], "brief": [{"line": 10, "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function."}, {"line": 11, "text": "fatal: early EOF"}], "failures": [{"fingerprint": "a85f2521a3fa9e923402", "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function.", "category": "network", "blame": "infra", "test": null, "rule": "git-transfer-failed", "context": [{"line": 10, "text": "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function."}, {"line": 11, "text": "fatal: early EOF"}], "reproduce": null, "veto": null, "phase": null, "transient": true, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": null, "path_line": null, "line_in_step": 4}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": [], "flaky_tests": [], "reproduce": null, "notes": [], "runners_up": [{"line": 11, "text": "fatal: early EOF", "why_lost": "it follows an earlier error", "rule": "git-transfer-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851862356702470778e+09,'infrastructure',1,NULL,'{}');
INSERT INTO "jobs" VALUES(7000000001,'f40f1a56ec43c510be28aa18',7000006003,'test','https://github.example/bazaar/shop/actions/runs/7000006001/job/7000006003','failure','9f02abb222f8bb04a312b7aa3b662ec5edbdfedf',6,'fifth',0,'main',1798518734.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "rule": null, "title": null, "advice": null, "link": null, "signals": ["no rule knows it, but it is worded as an error", "it is near the step''s exit", "it is absent from the passing log"], "veto": null}, "excerpt": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}, {"line": 11, "text": "Process completed with exit code 1."}], "brief": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "failures": [{"fingerprint": "b105fb43b9b8918178c7", "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "test": null, "rule": null, "context": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "reproduce": null, "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": null, "path_line": null, "line_in_step": 4}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": [], "flaky_tests": [], "reproduce": null, "notes": [], "runners_up": [], "sure": false, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851862489566183093e+09,'needs_look',NULL,NULL,'{}');
INSERT INTO "jobs" VALUES(7000000001,'dedc7efa74e356d2e6665c35',7000007003,'test','https://github.example/bazaar/shop/actions/runs/7000007001/job/7000007003','failure','8c14be420c37d716a1165f84af9540994deadeba',7,'sixth',0,'main',1798518743.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "rule": null, "title": null, "advice": null, "link": null, "signals": ["no rule knows it, but it is worded as an error", "it is near the step''s exit", "it is absent from the passing log"], "veto": null}, "excerpt": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}, {"line": 11, "text": "Process completed with exit code 1."}], "brief": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "failures": [{"fingerprint": "b105fb43b9b8918178c7", "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "test": null, "rule": null, "context": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "reproduce": null, "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": null, "path_line": null, "line_in_step": 4}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": [], "flaky_tests": [], "reproduce": null, "notes": [], "runners_up": [], "sure": false, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1798518625.499,'needs_look',NULL,NULL,'{}');
INSERT INTO "jobs" VALUES(7000000001,'e95d963fbe283cfce9cd234c',7000100003,'soak','https://github.example/bazaar/shop/actions/runs/7000100001/job/7000100003','failure','f403cc87071307541554c68a2f4581e37ae5cbd4',NULL,'maintainer',0,'main',1798518749.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "soak", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": true, "truncated": false}','{"outcome": "failed", "job": "soak", "step": "Run tests", "truncated": false, "cause": {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "Successfully installed numpy-2.2.1 pytest-8.3.4"}, {"line": 11, "text": "=================================== FAILURES ==================================="}, {"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "=========================== short test summary info ============================"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 19, "text": "Process completed with exit code 1."}], "brief": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "f9cc5b3b294aac04cb19", "text": "tests/test_app.py::test_soak: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_soak", "rule": null, "context": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_soak", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 11}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_soak"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_soak", "notes": [], "runners_up": [{"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "tests"], "hang": null, "warnings": []}',NULL,1,1.79851862595150637632e+09,NULL,NULL,NULL,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
INSERT INTO "jobs" VALUES(7000000001,'1d22e266c1f9473c011b04be',7000101003,'soak','https://github.example/bazaar/shop/actions/runs/7000101001/job/7000101003','failure','7b33f66bb82c8c708217d885c92f35f4bb78ed7f',NULL,'maintainer',0,'main',1798518756.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "soak", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": true, "truncated": false}','{"outcome": "failed", "job": "soak", "step": "Run tests", "truncated": false, "cause": {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "Successfully installed numpy-2.2.1 pytest-8.3.4"}, {"line": 11, "text": "=================================== FAILURES ==================================="}, {"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "=========================== short test summary info ============================"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 19, "text": "Process completed with exit code 1."}], "brief": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "f9cc5b3b294aac04cb19", "text": "tests/test_app.py::test_soak: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_soak", "rule": null, "context": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_soak", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 11}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_soak"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_soak", "notes": [], "runners_up": [{"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "tests"], "hang": null, "warnings": []}',NULL,1,1.79851862641667842868e+09,NULL,NULL,NULL,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
INSERT INTO "jobs" VALUES(7000000001,'dba0e603e27c29648a76859a',7000102003,'soak','https://github.example/bazaar/shop/actions/runs/7000102001/job/7000102003','failure','fa92d236b555fa6159d1120ca0007bfc87eecbbb',NULL,'maintainer',0,'main',1798518764.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "soak", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": true, "truncated": false}','{"outcome": "failed", "job": "soak", "step": "Run tests", "truncated": false, "cause": {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "Successfully installed numpy-2.2.1 pytest-8.3.4"}, {"line": 11, "text": "=================================== FAILURES ==================================="}, {"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "=========================== short test summary info ============================"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 19, "text": "Process completed with exit code 1."}], "brief": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "f9cc5b3b294aac04cb19", "text": "tests/test_app.py::test_soak: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_soak", "rule": null, "context": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_soak", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 11}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_soak"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_soak", "notes": [], "runners_up": [{"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "tests"], "hang": null, "warnings": []}',NULL,1,1.79851862688519382473e+09,NULL,NULL,NULL,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
INSERT INTO "jobs" VALUES(7000000001,'49c474f2550138a165ebe51f',7000103003,'soak','https://github.example/bazaar/shop/actions/runs/7000103001/job/7000103003','failure','08d1559f9efccb58a69c1abfb54ad70636830a18',NULL,'maintainer',0,'main',1798518772.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "soak", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": true, "truncated": false}','{"outcome": "failed", "job": "soak", "step": "Run tests", "truncated": false, "cause": {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "Successfully installed numpy-2.2.1 pytest-8.3.4"}, {"line": 11, "text": "=================================== FAILURES ==================================="}, {"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "=========================== short test summary info ============================"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 19, "text": "Process completed with exit code 1."}], "brief": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "f9cc5b3b294aac04cb19", "text": "tests/test_app.py::test_soak: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_soak", "rule": null, "context": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_soak", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 11}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_soak"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_soak", "notes": [], "runners_up": [{"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "tests"], "hang": null, "warnings": []}',NULL,1,1.79851862739984750746e+09,NULL,NULL,NULL,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
INSERT INTO "jobs" VALUES(7000000001,'12c59f98919f32981dd188d7',7000104003,'soak','https://github.example/bazaar/shop/actions/runs/7000104001/job/7000104003','failure','63350920a08f9bb9f88654a97cb0800821798e54',NULL,'maintainer',0,'main',1798518780.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "soak", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": true, "truncated": false}','{"outcome": "failed", "job": "soak", "step": "Run tests", "truncated": false, "cause": {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "Successfully installed numpy-2.2.1 pytest-8.3.4"}, {"line": 11, "text": "=================================== FAILURES ==================================="}, {"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "=========================== short test summary info ============================"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 19, "text": "Process completed with exit code 1."}], "brief": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "f9cc5b3b294aac04cb19", "text": "tests/test_app.py::test_soak: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_soak", "rule": null, "context": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_soak", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 11}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_soak"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_soak", "notes": [], "runners_up": [{"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "tests"], "hang": null, "warnings": []}',NULL,1,1.79851862786295318605e+09,NULL,NULL,NULL,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
INSERT INTO "jobs" VALUES(7000000001,'2dff92c61f09a90e50a13f32',7000105003,'soak','https://github.example/bazaar/shop/actions/runs/7000105001/job/7000105003','failure','22756e4a8fa01c26f136a2b4074e82214ef199eb',NULL,'maintainer',0,'main',1798518788.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "soak", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": true, "truncated": false}','{"outcome": "failed", "job": "soak", "step": "Run tests", "truncated": false, "cause": {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "Successfully installed numpy-2.2.1 pytest-8.3.4"}, {"line": 11, "text": "=================================== FAILURES ==================================="}, {"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "=========================== short test summary info ============================"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 19, "text": "Process completed with exit code 1."}], "brief": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 14, "text": "    check(result)"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "FAILED tests/test_app.py::test_soak - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "f9cc5b3b294aac04cb19", "text": "tests/test_app.py::test_soak: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_soak", "rule": null, "context": [{"line": 12, "text": "________________________________ test_soak _________________________________"}, {"line": 13, "text": "tests/test_app.py:41: in test_soak"}, {"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_soak", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 11}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_soak"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_soak", "notes": [], "runners_up": [{"line": 15, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 18, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "tests"], "hang": null, "warnings": []}',NULL,1,1798518628.29405,NULL,NULL,NULL,'{"python:numpy": "2.2.1", "python:pytest": "8.3.4"}');
CREATE TABLE marks (
	repository_id BIGINT NOT NULL, 
	pull BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	login TEXT NOT NULL, 
	issue BIGINT, 
	note TEXT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, pull, kind, subject), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "marks" VALUES(7000000001,0,'known','473276b9e5a337abfb1c','maintainer',1,NULL,1.79851862072462868697e+09);
INSERT INTO "marks" VALUES(7000000001,3,'waive','c436c79890322a66a79e0dc2','maintainer',NULL,'the release cannot wait',1.798518621792706728e+09);
INSERT INTO "marks" VALUES(7000000001,4,'real','a85f2521a3fa9e923402','maintainer',NULL,'git-transfer-failed',1.79851862294841694832e+09);
CREATE TABLE pulls (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	head_sha TEXT, 
	head_label TEXT, 
	red BOOLEAN NOT NULL, 
	failed_jobs JSON NOT NULL, 
	writes INTEGER NOT NULL, 
	written_at DOUBLE NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	sweep_at DOUBLE, 
	PRIMARY KEY (repository_id, number), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "pulls" VALUES(6000000001,1,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d','acme:change-1',1,'["test"]',3,1.79851861807802772524e+09,1.79851861796341514583e+09,NULL);
INSERT INTO "pulls" VALUES(6000000001,2,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c','acme:change-2',1,'["test"]',3,1.79851861930858039854e+09,1.79851861919333863258e+09,NULL);
INSERT INTO "pulls" VALUES(6000000001,3,'0cd3661967a75eeb82a63e763d7534ee981b5626','acme:change-3',1,'["test"]',1,1.79851861976704311373e+09,1.79851862851446032522e+09,1.79851892851446032526e+09);
INSERT INTO "pulls" VALUES(7000000001,2,'9b82a6fef8bb852c4e3fc43fcb7ba950bdcaa61c','bazaar:change-2',1,'["test"]',2,1.79851862088617014878e+09,1.79851862073508167267e+09,NULL);
INSERT INTO "pulls" VALUES(7000000001,3,'05c1a11614879fd28314d640ed5af723206f7b0f','bazaar:change-3',1,'["test"]',2,1.79851862200943946835e+09,1.79851862179977726929e+09,NULL);
INSERT INTO "pulls" VALUES(7000000001,4,'d87318acb62998f756555145998e8155f3219c8b','bazaar:change-4',1,'["test"]',2,1.79851862310077285772e+09,1.79851862295178532595e+09,NULL);
INSERT INTO "pulls" VALUES(7000000001,5,'6bc65e722b120c603e346b793c325269116b5b5b','bazaar:change-5',1,'["test"]',3,1.79851862444094419478e+09,1.79851862417615413662e+09,NULL);
INSERT INTO "pulls" VALUES(7000000001,6,'9f02abb222f8bb04a312b7aa3b662ec5edbdfedf','bazaar:change-6',1,'["test"]',1,1.79851862496306633947e+09,1.79851862483557343487e+09,NULL);
INSERT INTO "pulls" VALUES(7000000001,7,'8c14be420c37d716a1165f84af9540994deadeba','bazaar:change-7',1,'["test"]',1,1.79851862559152126308e+09,1.79851862548145556442e+09,NULL);
INSERT INTO "pulls" VALUES(7000000001,99,NULL,NULL,0,'[]',0,0.0,0.0,NULL);
CREATE TABLE red_runs (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	pull BIGINT NOT NULL, 
	target_workflow BIGINT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id, pull), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "red_runs" VALUES(6000000001,6000001006,1,NULL,1.79851861716517710688e+09);
INSERT INTO "red_runs" VALUES(6000000001,6000001014,2,NULL,1.79851861838011217115e+09);
INSERT INTO "red_runs" VALUES(6000000001,6000001022,3,NULL,1.79851861953147268294e+09);
INSERT INTO "red_runs" VALUES(7000000001,7000002001,2,NULL,1.79851862036683154107e+09);
INSERT INTO "red_runs" VALUES(7000000001,7000003001,3,NULL,1.79851862126017498968e+09);
INSERT INTO "red_runs" VALUES(7000000001,7000004001,4,NULL,1.79851862239286136623e+09);
INSERT INTO "red_runs" VALUES(7000000001,7000005001,5,NULL,1.79851862348304247863e+09);
INSERT INTO "red_runs" VALUES(7000000001,7000006001,6,NULL,1.79851862480082511901e+09);
INSERT INTO "red_runs" VALUES(7000000001,7000007001,7,NULL,1.79851862545433378217e+09);
CREATE TABLE repositories (
	id BIGINT NOT NULL, 
	installation BIGINT NOT NULL, 
	full_name TEXT NOT NULL, 
	default_branch TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	scan_passing BOOLEAN NOT NULL, 
	config BLOB, 
	config_path TEXT, 
	config_read_at DOUBLE, check_enabled BOOLEAN, issues_enabled BOOLEAN, 
	PRIMARY KEY (id), 
	FOREIGN KEY(installation) REFERENCES installations (id) ON DELETE CASCADE
);
INSERT INTO "repositories" VALUES(6000000001,6000000002,'acme/app','main',1.79851862867895412444e+09,0,X'726572756E3A207B656E61626C65643A2066616C73657D0A69676E6F72655F6A6F62733A205B646F63735D0A','.github/whyred.yml',0.0,0,0);
INSERT INTO "repositories" VALUES(7000000001,7000000002,'bazaar/shop','main',1.79851862878340983389e+09,0,X'636865636B3A207B656E61626C65643A20747275657D0A6973737565733A207B656E61626C65643A20747275657D0A726572756E3A207B62795F617574686F72733A20747275657D0A','.github/whyred.yml',0.0,1,1);
INSERT INTO "repositories" VALUES(7000300001,7000000002,'bazaar/archive','main',1.79851862879797697071e+09,0,NULL,NULL,0.0,NULL,NULL);
CREATE TABLE reruns (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	attempt INTEGER NOT NULL, 
	sha TEXT NOT NULL, 
	jobs JSON NOT NULL, 
	state TEXT NOT NULL, 
	command BIGINT, 
	at DOUBLE NOT NULL, by_author BOOLEAN, 
	PRIMARY KEY (repository_id, run_id, attempt), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "reruns" VALUES(6000000001,6000001006,1,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d','["test"]','started',6000001010,1.79851861771236252781e+09,0);
INSERT INTO "reruns" VALUES(6000000001,6000001014,1,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c','["test"]','started',6000001018,1.79851861885375261312e+09,0);
INSERT INTO "reruns" VALUES(7000000001,7000005001,1,'6bc65e722b120c603e346b793c325269116b5b5b','["test"]','started',7000005501,1.79851862393283152578e+09,1);
CREATE TABLE runner_counts (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	counts JSON NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "runner_counts" VALUES(6000000001,6000001006,'{"ubuntu-latest": [2, 1]}',1798518632.0);
INSERT INTO "runner_counts" VALUES(6000000001,6000001014,'{"ubuntu-latest": [2, 1]}',1798518646.0);
INSERT INTO "runner_counts" VALUES(6000000001,6000001022,'{"ubuntu-latest": [1, 1]}',1798518653.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000002001,'{"ubuntu-latest": [1, 1]}',1798518670.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000003001,'{"ubuntu-latest": [1, 1]}',1798518685.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000004001,'{"ubuntu-latest": [1, 1]}',1798518700.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000005001,'{"ubuntu-latest": [2, 1]}',1798518725.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000006001,'{"ubuntu-latest": [1, 1]}',1798518734.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000007001,'{"ubuntu-latest": [1, 1]}',1798518743.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000100001,'{"soak": [1, 1], "load": [1, 0], "fuzz": [1, 0], "leaks": [1, 0]}',1798518752.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000101001,'{"soak": [1, 1], "load": [1, 0], "fuzz": [1, 0], "leaks": [1, 0]}',1798518759.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000102001,'{"soak": [1, 1], "load": [1, 0], "fuzz": [1, 0], "leaks": [1, 0]}',1798518767.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000103001,'{"soak": [1, 1], "load": [1, 0], "fuzz": [1, 0], "leaks": [1, 0]}',1798518775.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000104001,'{"soak": [1, 1], "load": [1, 0], "fuzz": [1, 0], "leaks": [1, 0]}',1798518783.0);
INSERT INTO "runner_counts" VALUES(7000000001,7000105001,'{"soak": [1, 1], "load": [1, 0], "fuzz": [1, 0], "leaks": [1, 0]}',1798518791.0);
CREATE TABLE set_aside (
	"key" TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "set_aside" VALUES('refresh:7000000001:99',1.79851862882407212253e+09);
CREATE TABLE sightings (
	repository_id BIGINT NOT NULL, 
	job_key TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	failed_job BOOLEAN NOT NULL, 
	recovered BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, untouched BOOLEAN, 
	PRIMARY KEY (repository_id, job_key, fingerprint), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "sightings" VALUES(6000000001,'8e1792c7bc691d6938d919ae','ca6cd6c9d7b737e5916c',1,1,1798518625.0,1);
INSERT INTO "sightings" VALUES(6000000001,'b469fb7db476611b65cdae1a','ca6cd6c9d7b737e5916c',1,1,1798518639.0,1);
INSERT INTO "sightings" VALUES(6000000001,'1d6480714afca58da75c9aea','b105fb43b9b8918178c7',1,0,1798518653.0,1);
INSERT INTO "sightings" VALUES(7000000001,'3abfc0946eb9e26e523ee264','473276b9e5a337abfb1c',1,0,1798518670.0,1);
INSERT INTO "sightings" VALUES(7000000001,'143a1f095e0e687f1736e591','c39c03b649eb276c8c9f',1,0,1798518685.0,1);
INSERT INTO "sightings" VALUES(7000000001,'6e67531bf192f9280b975f01','a85f2521a3fa9e923402',1,0,1798518700.0,1);
INSERT INTO "sightings" VALUES(7000000001,'0d8d09dda73486e9f5d0e965','a85f2521a3fa9e923402',1,1,1798518715.0,1);
INSERT INTO "sightings" VALUES(7000000001,'f40f1a56ec43c510be28aa18','b105fb43b9b8918178c7',1,0,1798518734.0,1);
INSERT INTO "sightings" VALUES(7000000001,'dedc7efa74e356d2e6665c35','b105fb43b9b8918178c7',1,0,1798518743.0,1);
INSERT INTO "sightings" VALUES(7000000001,'e95d963fbe283cfce9cd234c','f9cc5b3b294aac04cb19',1,0,1798518749.0,NULL);
INSERT INTO "sightings" VALUES(7000000001,'1d22e266c1f9473c011b04be','f9cc5b3b294aac04cb19',1,0,1798518756.0,NULL);
INSERT INTO "sightings" VALUES(7000000001,'dba0e603e27c29648a76859a','f9cc5b3b294aac04cb19',1,0,1798518764.0,NULL);
INSERT INTO "sightings" VALUES(7000000001,'49c474f2550138a165ebe51f','f9cc5b3b294aac04cb19',1,0,1798518772.0,NULL);
INSERT INTO "sightings" VALUES(7000000001,'12c59f98919f32981dd188d7','f9cc5b3b294aac04cb19',1,0,1798518780.0,NULL);
INSERT INTO "sightings" VALUES(7000000001,'2dff92c61f09a90e50a13f32','f9cc5b3b294aac04cb19',1,0,1798518788.0,NULL);
CREATE TABLE tracking_issues (
	repository_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	members JSON NOT NULL, 
	number BIGINT, 
	is_open BOOLEAN NOT NULL, 
	digest TEXT NOT NULL, 
	opened_at DOUBLE NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, "key"), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "tracking_issues" VALUES(7000000001,'a9e115f3d022e6bd-1798518626','broken','{"a9e115f3d022e6bd": "f9cc5b3b294aac04cb19"}',8,1,'47583156f6bb82c1c30c429dd082eae5a3bbcdd55dcd3403c142a39957b4562f',1.79851862653802013402e+09,1.7985186284326794147e+09);
CREATE TABLE work (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	lock TEXT NOT NULL, 
	installation BIGINT NOT NULL, 
	priority INTEGER NOT NULL, 
	run_at DOUBLE NOT NULL, 
	running BOOLEAN NOT NULL, 
	payload TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "work" VALUES(1,'refresh:6000000001:3','refresh:6000000001:3',6000000002,20,1.7985186285396449566e+09,0,'{"task": "refresh", "key": "refresh:6000000001:3", "args": {"repository": 6000000001, "number": 3}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "701450e7-742d-4932-b2a5-684c773e5a03", "asked_at": 1798518628.5144603, "crashes": 0}');
INSERT INTO "work" VALUES(2,'check_config:6000000001:3','check_config:6000000001:3',6000000002,10,1.79851862853200864791e+09,0,'{"task": "check_config", "key": "check_config:6000000001:3", "args": {"repository": 6000000001, "number": 3}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "701450e7-742d-4932-b2a5-684c773e5a03", "asked_at": 1798518628.5144603, "crashes": 0}');
INSERT INTO "work" VALUES(3,'check_config:6000000001:4','check_config:6000000001:4',6000000002,10,1.79851862855374050142e+09,0,'{"task": "check_config", "key": "check_config:6000000001:4", "args": {"repository": 6000000001, "number": 4}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "97a43f55-9bd3-447b-9b5e-264de06e35a6", "asked_at": 1798518628.5461748, "crashes": 0}');
INSERT INTO "work" VALUES(4,'check_config:6000000001:5','check_config:6000000001:5',6000000002,10,1.79851862856734776496e+09,0,'{"task": "check_config", "key": "check_config:6000000001:5", "args": {"repository": 6000000001, "number": 5}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "74eb1064-f3d9-44b8-8775-2e0d611ad2d6", "asked_at": 1798518628.5634475, "crashes": 0}');
INSERT INTO "work" VALUES(5,'locate_run:6000000001:6000002001','locate_run:6000000001:6000002001',6000000002,20,1.79851862861102724079e+09,0,'{"task": "locate_run", "key": "locate_run:6000000001:6000002001", "args": {"repository": 6000000001, "run_id": 6000002001}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "3c6e05bc-ee4f-4f7a-9d6f-66d04a562bb9", "asked_at": 1798518628.607443, "crashes": 0}');
INSERT INTO "work" VALUES(6,'locate_run:6000000001:6000002001:ended','locate_run:6000000001:6000002001:ended',6000000002,20,1.79851862863100790982e+09,0,'{"task": "locate_run", "key": "locate_run:6000000001:6000002001:ended", "args": {"repository": 6000000001, "run_id": 6000002001, "ended": true}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "ebc79b10-7357-4e43-aab1-7f8c26da83f2", "asked_at": 1798518628.6224504, "crashes": 0}');
INSERT INTO "work" VALUES(7,'command:6000000001:6000003001:0','commands:4:6000000001',6000000002,40,1.79851862864738416673e+09,0,'{"task": "command", "key": "command:6000000001:6000003001:0", "args": {"repository": 6000000001, "number": 4, "comment_id": 6000003001, "index": 0, "login": "fourth", "to": "bot", "verb": "help", "argument": "", "said_at": 1798518805.0}, "lock": "commands:4:6000000001", "installation": 6000000002, "priority": 40, "attempt": 0, "delivery": "9fae2568-eb5d-462c-a5a7-efb1cd3850c7", "asked_at": 1798518628.6422484, "crashes": 0}');
INSERT INTO "work" VALUES(8,'locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5','locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5',6000000002,20,1.79851862866694307331e+09,0,'{"task": "locate_check", "key": "locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5", "args": {"repository": 6000000001, "sha": "64da2c021dd5f07f3fb93c77e924f7e8461e7ea5", "branch": "change-5", "numbers": [5]}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "be0cdc67-aaae-4476-bb48-0d5c065335fb", "asked_at": 1798518628.662789, "crashes": 0}');
INSERT INTO "work" VALUES(9,'read_config:6000000001:','read_config:6000000001:',6000000002,10,1.79851862868322849272e+09,0,'{"task": "read_config", "key": "read_config:6000000001:", "args": {"repository": 6000000001}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "c96a7148-d2e6-423a-8746-9fd0aa33bfe4", "asked_at": 1798518628.6789541, "crashes": 0}');
INSERT INTO "work" VALUES(10,'read_config:7000000001:','read_config:7000000001:',7000000002,10,1.79851862869355034828e+09,0,'{"task": "read_config", "key": "read_config:7000000001:", "args": {"repository": 7000000001}, "lock": null, "installation": 7000000002, "priority": 10, "attempt": 0, "delivery": "62a8b040-bed2-4cf9-9441-deac24206b67", "asked_at": 1798518628.6902244, "crashes": 0}');
INSERT INTO "work" VALUES(11,'locate_run:7000000001:7000200001','locate_run:7000000001:7000200001',7000000002,20,1.79851862873500895501e+09,0,'{"task": "locate_run", "key": "locate_run:7000000001:7000200001", "args": {"repository": 7000000001, "run_id": 7000200001}, "lock": null, "installation": 7000000002, "priority": 20, "attempt": 0, "delivery": "c6fa1eae-ebe5-4764-b1ad-1434c8795258", "asked_at": 1798518628.731628, "crashes": 0}');
INSERT INTO "work" VALUES(12,'locate_run:7000000001:7000200001:ended','locate_run:7000000001:7000200001:ended',7000000002,20,1.7985186287466759682e+09,0,'{"task": "locate_run", "key": "locate_run:7000000001:7000200001:ended", "args": {"repository": 7000000001, "run_id": 7000200001, "ended": true}, "lock": null, "installation": 7000000002, "priority": 20, "attempt": 0, "delivery": "b84a6556-f5b2-4b28-bef2-bb5f92b7c10c", "asked_at": 1798518628.7421865, "crashes": 0}');
INSERT INTO "work" VALUES(13,'record_run:7000000001:7000200001','record_run:7000000001:7000200001',7000000002,10,1.7985186287565104961e+09,0,'{"task": "record_run", "key": "record_run:7000000001:7000200001", "args": {"repository": 7000000001, "run_id": 7000200001}, "lock": null, "installation": 7000000002, "priority": 10, "attempt": 0, "delivery": "b84a6556-f5b2-4b28-bef2-bb5f92b7c10c", "asked_at": 1798518628.7421865, "crashes": 0}');
INSERT INTO "work" VALUES(14,'locate_check:7000000001:c42ab65f066ad70f90492e79b09ba6544ba00a2c','locate_check:7000000001:c42ab65f066ad70f90492e79b09ba6544ba00a2c',7000000002,20,1.79851862877493143084e+09,0,'{"task": "locate_check", "key": "locate_check:7000000001:c42ab65f066ad70f90492e79b09ba6544ba00a2c", "args": {"repository": 7000000001, "sha": "c42ab65f066ad70f90492e79b09ba6544ba00a2c", "branch": "main", "numbers": []}, "lock": null, "installation": 7000000002, "priority": 20, "attempt": 0, "delivery": "7c53d855-d27a-4b74-97a1-0568f0cb6825", "asked_at": 1798518628.7722456, "crashes": 0}');
INSERT INTO "work" VALUES(15,'command:7000000001:7000201001:0','commands:4:7000000001',7000000002,40,1.798518628786406517e+09,0,'{"task": "command", "key": "command:7000000001:7000201001:0", "args": {"repository": 7000000001, "number": 4, "comment_id": 7000201001, "index": 0, "login": "maintainer", "to": "bot", "verb": "known", "argument": "#1", "said_at": 1798518813.0}, "lock": "commands:4:7000000001", "installation": 7000000002, "priority": 40, "attempt": 0, "delivery": "7a040fe7-5d59-4550-a861-50ebaccefda3", "asked_at": 1798518628.7834098, "crashes": 0}');
INSERT INTO "work" VALUES(16,'backfill','backfill',0,10,1.79851862880121898648e+09,0,'{"task": "backfill", "key": "backfill", "args": {}, "lock": null, "installation": 0, "priority": 10, "attempt": 0, "delivery": null, "asked_at": null, "crashes": 0}');
INSERT INTO "work" VALUES(17,'read_config:7000300001:','read_config:7000300001:',7000000002,10,1.79851862880489540104e+09,0,'{"task": "read_config", "key": "read_config:7000300001:", "args": {"repository": 7000300001}, "lock": null, "installation": 7000000002, "priority": 10, "attempt": 0, "delivery": "b30a133b-f5c8-45d9-b2d0-27c051b71d43", "asked_at": 1798518628.797977, "crashes": 0}');
INSERT INTO "work" VALUES(18,'track_issues:7000000001:','track_issues:7000000001:',7000000002,10,1.79851862886022710805e+09,0,'{"task": "track_issues", "key": "track_issues:7000000001:", "args": {"repository": 7000000001}, "lock": null, "installation": 7000000002, "priority": 10, "attempt": 0, "delivery": null, "asked_at": null, "crashes": 0}');
INSERT INTO "work" VALUES(19,'refresh_open_pulls:7000000001:','refresh_open_pulls:7000000001:',7000000002,20,1.79851862881245160106e+09,0,'{"task": "refresh_open_pulls", "key": "refresh_open_pulls:7000000001:", "args": {"repository": 7000000001}, "lock": null, "installation": 7000000002, "priority": 20, "attempt": 0, "delivery": null, "asked_at": null, "crashes": 0}');
INSERT INTO "work" VALUES(20,'record_checks:7000000001:c42ab65f066ad70f90492e79b09ba6544ba00a2c','record_checks:7000000001:c42ab65f066ad70f90492e79b09ba6544ba00a2c',7000000002,20,1.79851862881333255774e+09,0,'{"task": "record_checks", "key": "record_checks:7000000001:c42ab65f066ad70f90492e79b09ba6544ba00a2c", "args": {"repository": 7000000001, "sha": "c42ab65f066ad70f90492e79b09ba6544ba00a2c"}, "lock": null, "installation": 7000000002, "priority": 20, "attempt": 0, "delivery": null, "asked_at": null, "crashes": 0}');
INSERT INTO "work" VALUES(21,'sweep','sweep',0,10,1.7985186288140585422e+09,0,'{"task": "sweep", "key": "sweep", "args": {}, "lock": null, "installation": 0, "priority": 10, "attempt": 0, "delivery": null, "asked_at": null, "crashes": 0}');
INSERT INTO "work" VALUES(22,'redeliver','redeliver',0,10,1.79851862881544327732e+09,0,'{"task": "redeliver", "key": "redeliver", "args": {}, "lock": null, "installation": 0, "priority": 10, "attempt": 0, "delivery": null, "asked_at": null, "crashes": 0}');
INSERT INTO "work" VALUES(23,'prune','prune',0,10,1.79851862881622052191e+09,0,'{"task": "prune", "key": "prune", "args": {}, "lock": null, "installation": 0, "priority": 10, "attempt": 0, "delivery": null, "asked_at": null, "crashes": 0}');
INSERT INTO "work" VALUES(24,'watch','watch',0,10,1.79851862881682467458e+09,0,'{"task": "watch", "key": "watch", "args": {}, "lock": null, "installation": 0, "priority": 10, "attempt": 0, "delivery": null, "asked_at": null, "crashes": 0}');
CREATE INDEX deliveries_by_time ON deliveries (at);
CREATE INDEX work_in_order ON work (running, priority DESC, id);
CREATE INDEX work_by_installation ON work (installation);
CREATE UNIQUE INDEX work_waiting ON work ("key") WHERE running = 0;
CREATE INDEX repositories_by_installation ON repositories (installation);
CREATE INDEX commands_by_pull ON commands (repository_id, pull, at);
CREATE INDEX commits_by_pull ON commits (repository_id, pull);
CREATE INDEX jobs_by_time ON jobs (repository_id, at);
CREATE INDEX pulls_by_head ON pulls (repository_id, head_label);
CREATE INDEX pulls_to_sweep ON pulls (sweep_at);
CREATE INDEX red_runs_by_pull ON red_runs (repository_id, pull);
CREATE INDEX reruns_by_commit ON reruns (repository_id, sha);
CREATE INDEX reruns_by_time ON reruns (repository_id, at);
CREATE INDEX sightings_by_time ON sightings (repository_id, fingerprint, at);
CREATE INDEX sightings_recovered ON sightings (repository_id, fingerprint, recovered, at);
CREATE INDEX branch_runs_by_workflow ON branch_runs (repository_id, workflow_id, at);
CREATE INDEX branch_jobs_by_job ON branch_jobs (repository_id, workflow_id, job, at);
CREATE INDEX branch_jobs_by_key ON branch_jobs (repository_id, job_key);
COMMIT;
