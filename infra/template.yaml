AWSTemplateFormatVersion: '2010-09-09'
Transform: AWS::Serverless-2016-10-31
Description: Jiwon, an applicant tracking system that never loses an application

# The one description of the stack: `jiwon dev` and the tests read it too. It is in the order that an application takes:
# the data, the queues, the API, the functions that answer, those that follow up, and the alarms.

Metadata:
  AWS::CloudFormation::Interface:
    ParameterGroups:
      - {Label: {default: Required}, Parameters: [SenderAddress]}
      - {Label: {default: The account}, Parameters: [SmallAccount, MemoryMB, Architecture]}
      - {Label: {default: Public access}, Parameters: [BaseUrl, RateLimits, WebAclArn]}
      - {Label: {default: A deadline}, Parameters: [WarmThroughput, WarmReadThroughput, ThrottleRate, ThrottleBurst, MailRate]}
      - {Label: {default: Failures}, Parameters: [AlarmEmail, LogRetentionDays, Attempts, RetryWaitSeconds]}
      - {Label: {default: Replies}, Parameters: [ReplyDomain, ReplyRuleSet]}
      - {Label: {default: SMTP in place of SES}, Parameters: [SmtpHost, SmtpPort, SmtpSecurity, SmtpUsername]}
      - {Label: {default: AlimTalk}, Parameters: [AlimTalkChannel, AlimTalkFrom, AlimTalkTemplate, AlimTalkNoticeTemplate, AlimTalkInterviewTemplate]}

Parameters:
  SenderAddress:
    Type: String
    Description: The address that mail comes from. With SES, verify it or its domain first.
    AllowedPattern: '[^@\s]+@[^@\s]+'

  # The account
  SmallAccount:
    Type: String
    Default: 'false'
    AllowedValues: ['false', 'true']
    Description: For a Lambda concurrency of 10. Two queues do the work of nine, so one provider's outage can delay other messages.
  MemoryMB:
    Type: Number
    Default: 3008
    AllowedValues: [1024, 1536, 2048, 3008]
    Description: The most memory that any function has. With less than 3008, the largest photos are rejected, and huge lists are slow.
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
    Description: What the functions were built for. make deploy sets it from LAMBDA_ARCH.

  # The API and its firewall
  BaseUrl:
    Type: String
    Default: ''
    Description: The address of a custom domain, with its base path if it has one.
    AllowedPattern: (https?://\S*[^/\s])?
  RateLimits:
    Type: String
    Default: 'false'
    AllowedValues: ['false', 'true']
    Description: Adds a WAF that limits how often one address applies, uploads, asks for links and signs in. About $9 a month.
  WebAclArn: {Type: String, Default: '', Description: A regional WAF web ACL of your own to put in front.}

  # A deadline
  WarmThroughput:
    Type: String
    Default: ''
    AllowedPattern: ([4-9][0-9]{3}|[1-9][0-9]{4,})?
    Description: Write units a second that the table is to take at once, from 4000. Raising it has a fee, and it cannot be lowered.
  WarmReadThroughput:
    Type: String
    Default: ''
    AllowedPattern: (1[2-9][0-9]{3}|[2-9][0-9]{4}|[1-9][0-9]{5,})?
    Description: The same for read units, from 12000.
  ThrottleRate: {Type: Number, Default: 500, Description: Requests a second that the gateway lets through.}
  ThrottleBurst: {Type: Number, Default: 1000, Description: Requests that it lets through at once.}
  MailRate: {Type: Number, Default: 14, MinValue: 0, Description: Mails a second. 0 is no limit.}

  # Failures
  AlarmEmail: {Type: String, Default: '', Description: Who hears of alarms.}
  LogRetentionDays: {Type: Number, Default: 30, AllowedValues: [7, 14, 30, 60, 90, 180, 365], Description: How long logs are kept.}
  Attempts: {Type: Number, Default: 3, MinValue: 1, MaxValue: 10, Description: Tries before an effect is a dead letter.}
  RetryWaitSeconds: {Type: Number, Default: 1, MinValue: 0, MaxValue: 60, Description: The first wait between tries. Each later one doubles.}

  # Replies
  ReplyDomain:
    Type: String
    Default: ''
    AllowedPattern: ([a-z0-9-]+(\.[a-z0-9-]+)+)?
    Description: A domain for applicants' replies alone, such as reply.example.com. Verify it in SES, and point its MX record there.
  ReplyRuleSet:
    Type: String
    Default: ''
    Description: The name of the region's active receipt rule set in SES, to which a rule for that domain is added.

  # SMTP in place of SES
  SmtpHost: {Type: String, Default: '', Description: Send through this SMTP server instead of SES.}
  SmtpPort: {Type: Number, Default: 587, Description: Its port.}
  SmtpSecurity: {Type: String, Default: starttls, AllowedValues: [starttls, tls, none], Description: none is for a test server.}
  SmtpUsername: {Type: String, Default: '', Description: Its password is the SSM parameter /jiwon/<stack>/smtp-password.}

  # AlimTalk
  AlimTalkChannel:
    Type: String
    Default: ''
    Description: SOLAPI's pfId, which turns AlimTalk on. Put <key>:<secret> in the SSM parameter /jiwon/<stack>/alimtalk-credentials.
  AlimTalkFrom: {Type: String, Default: '', Description: The registered sender's number in national digits.}
  AlimTalkTemplate: {Type: String, Default: '', Description: The id of the approved receipt template.}
  AlimTalkNoticeTemplate: {Type: String, Default: '', Description: The id of an approved template for a stage's notice.}
  AlimTalkInterviewTemplate: {Type: String, Default: '', Description: The id of an approved template for news of an interview.}

Rules:
  OneFirewall:
    RuleCondition: !Equals [!Ref RateLimits, 'true']
    Assertions:
      - Assert: !Equals [!Ref WebAclArn, '']
        AssertDescription: An API takes one web ACL. Set RateLimits or WebAclArn, not both.
  RuleSetForReplies:
    RuleCondition: !Not [!Equals [!Ref ReplyDomain, '']]
    Assertions:
      - Assert: !Not [!Equals [!Ref ReplyRuleSet, '']]
        AssertDescription: ReplyDomain needs ReplyRuleSet, the name of the active receipt rule set.

Conditions:
  IsSmall: !Equals [!Ref SmallAccount, 'true']
  HasLittleMemory: !Or [!Equals [!Ref MemoryMB, '1024'], !Equals [!Ref MemoryMB, '1536']]
  HasBaseUrl: !Not [!Equals [!Ref BaseUrl, '']]
  HasRateLimits: !Equals [!Ref RateLimits, 'true']
  HasOwnWebAcl: !Not [!Equals [!Ref WebAclArn, '']]
  HasWebAcl: !Or [!Condition HasRateLimits, !Condition HasOwnWebAcl]
  WarmsWrites: !Not [!Equals [!Ref WarmThroughput, '']]
  WarmsReads: !Not [!Equals [!Ref WarmReadThroughput, '']]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, '']]
  UsesSes: !Equals [!Ref SmtpHost, '']
  ReceivesMail: !Not [!Equals [!Ref ReplyDomain, '']]
  HasAlimTalk: !Not [!Equals [!Ref AlimTalkChannel, '']]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [!Ref Architecture]
    LoggingConfig: {LogGroup: !Ref Logs}
    Environment:
      Variables:
        STACK: !Ref AWS::StackName
        TABLE: !Ref Table
        BUCKET: !Ref Bucket
        BASE_URL: !Ref BaseUrl
        ALIMTALK: !If [HasAlimTalk, 'true', 'false']
        ALIMTALK_NOTICE_TEMPLATE: !If [HasAlimTalk, !Ref AlimTalkNoticeTemplate, '']
        ALIMTALK_INTERVIEW_TEMPLATE: !If [HasAlimTalk, !Ref AlimTalkInterviewTemplate, '']
        ATTEMPTS: !Ref Attempts
        RETRY_WAIT_SECONDS: !Ref RetryWaitSeconds

Resources:
  # Data. Both outlive the stack, unless its first create fails.

  # Every record. Its two indexes are sparse: see "Data" in docs/architecture.md.
  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due_pk, AttributeType: S}
        - {AttributeName: due_sk, AttributeType: S}
        - {AttributeName: dead_pk, AttributeType: S}
        - {AttributeName: dead_sk, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema: [{AttributeName: due_pk, KeyType: HASH}, {AttributeName: due_sk, KeyType: RANGE}]
          Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [unsent]}
          WarmThroughput: !If [WarmsWrites, {WriteUnitsPerSecond: !Ref WarmThroughput}, !Ref AWS::NoValue]
        - IndexName: dead
          KeySchema: [{AttributeName: dead_pk, KeyType: HASH}, {AttributeName: dead_sk, KeyType: RANGE}]
          Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [unsent]}
      WarmThroughput: !If
        - WarmsWrites
        - {WriteUnitsPerSecond: !Ref WarmThroughput, ReadUnitsPerSecond: !If [WarmsReads, !Ref WarmReadThroughput, !Ref AWS::NoValue]}
        - !If [WarmsReads, {ReadUnitsPerSecond: !Ref WarmReadThroughput}, !Ref AWS::NoValue]
      StreamSpecification: {StreamViewType: NEW_IMAGE}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  # Every file, and the search snapshots. Browsers post to it directly.
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      CorsConfiguration:
        CorsRules: [{AllowedMethods: [POST], AllowedOrigins: ['*'], AllowedHeaders: ['*'], MaxAge: 7200}]
      # Only a backstop: effects remove files on time. Staged files and an import's parts
      # have no rule, since they must outlive a dead letter that needs them.
      LifecycleConfiguration:
        Rules: [{Id: exports, Status: Enabled, Prefix: exports/, ExpirationInDays: 2}]
  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
          - Effect: Deny
            Principal: '*'
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:ListBucket]
            Resource: [!GetAtt Bucket.Arn, !Sub '${Bucket.Arn}/*']
            Condition: {Bool: {aws:SecureTransport: 'false'}}
          - !If
            - ReceivesMail
            - Effect: Allow
              Principal: {Service: ses.amazonaws.com}
              Action: [s3:PutObject]
              Resource: !Sub ${Bucket.Arn}/inbound/*
              Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
            - !Ref AWS::NoValue

  # Queues: one for each channel, so that none holds up another. A visibility timeout is six times the function's timeout.
  # A small account uses only the first two and the last.

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 360
      MessageRetentionPeriod: 1209600
  MailQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}
  BulkMailQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}
  AlimTalkQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}
  BulkAlimTalkQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}
  WebhooksQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}
  MailEventsQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}
  RecordsQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}
  FilesQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 720
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}
  ImportsQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1800
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: !Ref Attempts}

  # The API and its firewall

  Api:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: live
      OpenApiVersion: 3.0.1
      EndpointConfiguration: {Type: REGIONAL}
      # The gateway's own errors, such as its 429, must be readable by a careers site too.
      GatewayResponses:
        DEFAULT_4XX:
          ResponseParameters: {Headers: {Access-Control-Allow-Origin: "'*'"}}
          ResponseTemplates: {application/json: '{"title": "Refused by the gateway", "detail": $context.error.messageString}'}
        DEFAULT_5XX:
          ResponseParameters: {Headers: {Access-Control-Allow-Origin: "'*'", Retry-After: "'1'"}}
          ResponseTemplates: {application/json: '{"title": "Failed at the gateway", "detail": $context.error.messageString}'}
        MISSING_AUTHENTICATION_TOKEN:
          StatusCode: 404
          ResponseTemplates: {application/json: '{"title": "Not Found", "status": 404, "detail": "There is no such route."}'}
      MethodSettings:
        - {HttpMethod: '*', ResourcePath: /*, ThrottlingRateLimit: !Ref ThrottleRate, ThrottlingBurstLimit: !Ref ThrottleBurst}
  # Requests from one IP address in five minutes. The limits leave room for a campus that shares an address.
  # No request is sampled, since a path can hold an applicant's secret.
  RateRules:
    Type: AWS::WAFv2::WebACL
    Condition: HasRateLimits
    Properties:
      Scope: REGIONAL
      DefaultAction: {Allow: {}}
      VisibilityConfig: {MetricName: !Ref AWS::StackName, CloudWatchMetricsEnabled: true, SampledRequestsEnabled: false}
      Rules:
        # By the API or the form
        - Name: applying
          Priority: 1
          Action: {Block: {CustomResponse: {ResponseCode: 429, ResponseHeaders: [{Name: Access-Control-Allow-Origin, Value: '*'}, {Name: Retry-After, Value: '60'}]}}}
          VisibilityConfig: {MetricName: applying, CloudWatchMetricsEnabled: true, SampledRequestsEnabled: false}
          Statement:
            RateBasedStatement:
              AggregateKeyType: IP
              Limit: 1000
              ScopeDownStatement:
                AndStatement:
                  Statements:
                    - RegexMatchStatement: {FieldToMatch: {Method: {}}, RegexString: POST, TextTransformations: [{Priority: 0, Type: NONE}]}
                    - RegexMatchStatement: {FieldToMatch: {UriPath: {}}, RegexString: '(/v1/applications|/careers/[^/]+/[^/]+)$', TextTransformations: [{Priority: 0, Type: URL_DECODE}]}
        # Three files for each application
        - Name: uploading
          Priority: 2
          Action: {Block: {CustomResponse: {ResponseCode: 429, ResponseHeaders: [{Name: Access-Control-Allow-Origin, Value: '*'}, {Name: Retry-After, Value: '60'}]}}}
          VisibilityConfig: {MetricName: uploading, CloudWatchMetricsEnabled: true, SampledRequestsEnabled: false}
          Statement:
            RateBasedStatement:
              AggregateKeyType: IP
              Limit: 3000
              ScopeDownStatement:
                AndStatement:
                  Statements:
                    - RegexMatchStatement: {FieldToMatch: {Method: {}}, RegexString: POST, TextTransformations: [{Priority: 0, Type: NONE}]}
                    - RegexMatchStatement: {FieldToMatch: {UriPath: {}}, RegexString: '/uploads$', TextTransformations: [{Priority: 0, Type: URL_DECODE}]}
        # Each request mails an applicant their link
        - Name: links
          Priority: 3
          Action: {Block: {CustomResponse: {ResponseCode: 429, ResponseHeaders: [{Name: Access-Control-Allow-Origin, Value: '*'}, {Name: Retry-After, Value: '60'}]}}}
          VisibilityConfig: {MetricName: links, CloudWatchMetricsEnabled: true, SampledRequestsEnabled: false}
          Statement:
            RateBasedStatement:
              AggregateKeyType: IP
              Limit: 200
              ScopeDownStatement:
                AndStatement:
                  Statements:
                    - RegexMatchStatement: {FieldToMatch: {Method: {}}, RegexString: POST, TextTransformations: [{Priority: 0, Type: NONE}]}
                    - RegexMatchStatement: {FieldToMatch: {UriPath: {}}, RegexString: '(/v1/application-links|/application/lost/[^/]+)$', TextTransformations: [{Priority: 0, Type: URL_DECODE}]}
        # Asking for a link and using it, or single sign-on. A sign-in takes up to four requests
        - Name: sign-in
          Priority: 4
          Action: {Block: {CustomResponse: {ResponseCode: 429, ResponseHeaders: [{Name: Access-Control-Allow-Origin, Value: '*'}, {Name: Retry-After, Value: '60'}]}}}
          VisibilityConfig: {MetricName: sign-in, CloudWatchMetricsEnabled: true, SampledRequestsEnabled: false}
          Statement:
            RateBasedStatement:
              AggregateKeyType: IP
              Limit: 400
              ScopeDownStatement:
                RegexMatchStatement: {FieldToMatch: {UriPath: {}}, RegexString: '/console/sign-(in|on)', TextTransformations: [{Priority: 0, Type: URL_DECODE}]}
  Firewall:
    Type: AWS::WAFv2::WebACLAssociation
    Condition: HasWebAcl
    Properties:
      WebACLArn: !If [HasOwnWebAcl, !Ref WebAclArn, !GetAtt RateRules.Arn]
      ResourceArn: !Sub
        - arn:${AWS::Partition}:apigateway:${AWS::Region}::/restapis/${Api}/stages/${Stage}
        - Stage: !Ref Api.Stage

  # The functions that answer requests. Without s3:ListBucket, a missing object would be a 403.
  # The two public ones write only the partitions that are listed, so no key, member or session.

  Register:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    # Staff reads what this function writes, so it is updated first. No list then misses an applicant during a deploy.
    DependsOn: Staff
    Properties:
      Description: Takes applicants in, and serves the careers pages
      CodeUri: ..
      Timeout: 20
      MemorySize: 1024
      Environment:
        Variables:
          GOGC: '400' # it keeps little, and by default would collect garbage before its first request
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/due
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: ['postings#*']}}
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ['owner#*', 'summaries#*', 'markers#*', 'request#*', 'upload#*', 'uploaded#*', 'access#*']
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/staging/*
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/brand/*
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
      Events:
        Apply: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/applications}}
        ApplyCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /v1/applications}}
        Register: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/registrations}}
        Upload: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/uploads}}
        UploadCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /v1/uploads}}
        Board: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/v1/boards/{company_id}'}}
        BoardHead: {Type: Api, Properties: {RestApiId: !Ref Api, Method: HEAD, Path: '/v1/boards/{company_id}'}}
        BoardCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/boards/{company_id}'}}
        Careers: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/careers/{proxy+}'}}
        CareersHead: {Type: Api, Properties: {RestApiId: !Ref Api, Method: HEAD, Path: '/careers/{proxy+}'}}
        CareersForm: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: '/careers/{proxy+}'}}

  # This function can sign no link to an applicant's file, and reads only an address's applications from an index.
  Applicants:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    DependsOn: Staff
    Properties:
      Description: Lets applicants see, correct and withdraw their own applications
      CodeUri: ..
      Timeout: 20
      MemorySize: 512
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/due
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: ['address#*']}}
            # Beside what applying writes: a slot's seats, a stage's lock, and what an erasure leaves.
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ['owner#*', 'summaries#*', 'markers#*', 'request#*', 'upload#*', 'uploaded#*', 'access#*', 'of_posting#*', 'erasures#*', 'bulk#*',
                     'tally#*', 'cancellation#*', 'doors#*', 'diary#*']
            # Accepting an offer is a move, which checks that the posting is unchanged.
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/files/*/enclosure-*
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/staging/*
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/brand/*
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
      Events:
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/v1/applications/{id}'}}
        Correct: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: '/v1/applications/{id}'}}
        Withdraw: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: '/v1/applications/{id}'}}
        Cors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}'}}
        Withdrawal: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: '/v1/applications/{id}/withdrawal'}}
        WithdrawalCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/withdrawal'}}
        Offer: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/v1/applications/{id}/offer'}}
        OfferCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/offer'}}
        Answer: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: '/v1/applications/{id}/offer/answer'}}
        AnswerCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/offer/answer'}}
        Conversation: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/v1/applications/{id}/conversation'}}
        ConversationCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/conversation'}}
        Reply: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: '/v1/applications/{id}/replies'}}
        ReplyCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/replies'}}
        Upload: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: '/v1/applications/{id}/uploads'}}
        UploadCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/uploads'}}
        Slots: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/v1/applications/{id}/slots'}}
        SlotsCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/slots'}}
        Book: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: '/v1/applications/{id}/booking'}}
        Unbook: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: '/v1/applications/{id}/booking'}}
        BookingCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/booking'}}
        LeavePool: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: '/v1/applications/{id}/talent-pool'}}
        PoolCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: '/v1/applications/{id}/talent-pool'}}
        Links: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/application-links}}
        LinksCors: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: /v1/application-links}}
        Page: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/application/{proxy+}'}}
        PageHead: {Type: Api, Properties: {RestApiId: !Ref Api, Method: HEAD, Path: '/application/{proxy+}'}}
        Form: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: '/application/{proxy+}'}}

  Staff:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Serves the staff routes and the console
      CodeUri: ..
      Timeout: 28
      MemorySize: !Ref MemoryMB
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource:
                - !Sub ${Table.Arn}/index/due
                - !Sub ${Table.Arn}/index/dead
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject]
              Resource:
                - !Sub ${Bucket.Arn}/staging/*
                - !Sub ${Bucket.Arn}/exports/*
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub ${Bucket.Arn}/files/*
                - !Sub ${Bucket.Arn}/brand/*
                - !Sub ${Bucket.Arn}/catalog/*
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
      Events:
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/v1/{proxy+}'}}
        Post: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: '/v1/{proxy+}'}}
        Put: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: '/v1/{proxy+}'}}
        Patch: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: '/v1/{proxy+}'}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: '/v1/{proxy+}'}}
        ConsoleHome: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /console}}
        Console: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: '/console/{proxy+}'}}
        ConsoleForm: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: '/console/{proxy+}'}}

  # The functions that run effects, after the answer has gone.
  # For an SQS or a DynamoDB event, SAM adds a policy that allows every queue or stream of the account. So each
  # function denies itself all but its own.

  Relay:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Carries pending effects from the table's stream to their queues
      CodeUri: ..
      Timeout: 30
      MemorySize: 256
      Environment:
        Variables:
          QUEUE_MAIL: !Ref MailQueue
          QUEUE_BULK_MAIL: !If [IsSmall, !Ref MailQueue, !Ref BulkMailQueue]
          QUEUE_ALIMTALK: !If [IsSmall, !Ref MailQueue, !Ref AlimTalkQueue]
          QUEUE_BULK_ALIMTALK: !If [IsSmall, !Ref MailQueue, !Ref BulkAlimTalkQueue]
          QUEUE_WEBHOOKS: !If [IsSmall, !Ref MailQueue, !Ref WebhooksQueue]
          QUEUE_RECORDS: !If [IsSmall, !Ref ImportsQueue, !Ref RecordsQueue]
          QUEUE_FILES: !If [IsSmall, !Ref ImportsQueue, !Ref FilesQueue]
          QUEUE_IMPORTS: !Ref ImportsQueue
      Policies:
        - Statement:
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource:
                - !GetAtt MailQueue.Arn
                - !GetAtt BulkMailQueue.Arn
                - !GetAtt AlimTalkQueue.Arn
                - !GetAtt BulkAlimTalkQueue.Arn
                - !GetAtt WebhooksQueue.Arn
                - !GetAtt RecordsQueue.Arn
                - !GetAtt FilesQueue.Arn
                - !GetAtt ImportsQueue.Arn
            - Effect: Allow # to read the stored data's format
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [stack]}}
            - Effect: Deny
              Action: [dynamodb:GetRecords, dynamodb:GetShardIterator, dynamodb:DescribeStream]
              NotResource: !Sub ${Table.Arn}/stream/*
      Events:
        Stream:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: TRIM_HORIZON
            BatchSize: 100
            ParallelizationFactor: !If [IsSmall, 1, 4]
            MaximumBatchingWindowInSeconds: !If [IsSmall, 1, 0]
            # Giving up on a record loses nothing: the sweep dispatches its effect again.
            MaximumRetryAttempts: 5
            BisectBatchOnFunctionError: true
            FunctionResponseTypes: [ReportBatchItemFailures]
            FilterCriteria:
              Filters:
                - Pattern: '{"dynamodb": {"NewImage": {"state": {"S": ["pending"]}}}}'

  Notify:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Sends mail, AlimTalk and webhooks
      CodeUri: ..
      Timeout: 30
      MemorySize: 512
      Environment:
        Variables:
          QUEUE_MAIL: !Ref MailQueue
          QUEUE_BULK_MAIL: !If [IsSmall, !Ref MailQueue, !Ref BulkMailQueue]
          QUEUE_ALIMTALK: !If [IsSmall, !Ref MailQueue, !Ref AlimTalkQueue]
          QUEUE_BULK_ALIMTALK: !If [IsSmall, !Ref MailQueue, !Ref BulkAlimTalkQueue]
          QUEUE_WEBHOOKS: !If [IsSmall, !Ref MailQueue, !Ref WebhooksQueue]
          BASE_URL: !If [HasBaseUrl, !Ref BaseUrl, !Sub 'https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live']
          SECRETS_PATH: !Sub /jiwon/${AWS::StackName}
          MAIL_FROM: !Ref SenderAddress
          REPLY_DOMAIN: !Ref ReplyDomain
          MAIL_RATE: !Ref MailRate
          MAIL_CONFIGURATION_SET: !If [UsesSes, !Ref MailConfiguration, '']
          # How many instances share MailRate, and how many one company's webhooks may take.
          MAIL_SENDERS: !If [IsSmall, '2', '4']
          WEBHOOK_LANES: !If [IsSmall, '1', '3']
          SMTP_HOST: !Ref SmtpHost
          SMTP_PORT: !Ref SmtpPort
          SMTP_SECURITY: !Ref SmtpSecurity
          SMTP_USERNAME: !Ref SmtpUsername
          ALIMTALK_URL: https://api.solapi.com
          ALIMTALK_CHANNEL: !Ref AlimTalkChannel
          ALIMTALK_TEMPLATE: !Ref AlimTalkTemplate
          ALIMTALK_FROM: !Ref AlimTalkFrom
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [sqs:ChangeMessageVisibility]
              Resource:
                - !GetAtt MailQueue.Arn
                - !GetAtt BulkMailQueue.Arn
                - !GetAtt AlimTalkQueue.Arn
                - !GetAtt BulkAlimTalkQueue.Arn
                - !GetAtt WebhooksQueue.Arn
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/files/*/enclosure-*
            # In the sandbox, SES checks the recipient's identity too. The condition pins the sender.
            - Effect: Allow
              Action: [ses:SendEmail, ses:SendRawEmail]
              Resource:
                - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
                - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/${AWS::StackName}-mail
              Condition: {StringEquals: {ses:FromAddress: !Ref SenderAddress}}
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/jiwon/${AWS::StackName}/*
            - Effect: Deny
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              NotResource:
                - !GetAtt MailQueue.Arn
                - !GetAtt BulkMailQueue.Arn
                - !GetAtt AlimTalkQueue.Arn
                - !GetAtt BulkAlimTalkQueue.Arn
                - !GetAtt WebhooksQueue.Arn
                - !GetAtt MailEventsQueue.Arn
      Events:
        Mail:
          Type: SQS
          Properties:
            Queue: !GetAtt MailQueue.Arn
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]
        BulkMail:
          Type: SQS
          Properties:
            Queue: !GetAtt BulkMailQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]
        AlimTalk:
          Type: SQS
          Properties:
            Queue: !GetAtt AlimTalkQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]
        BulkAlimTalk:
          Type: SQS
          Properties:
            Queue: !GetAtt BulkAlimTalkQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]
        Webhooks:
          Type: SQS
          Properties:
            Queue: !GetAtt WebhooksQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 10}
            FunctionResponseTypes: [ReportBatchItemFailures]
        MailEvents:
          Type: SQS
          Properties:
            Queue: !GetAtt MailEventsQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]

  Bookkeeping:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Keeps duplicates, counts and stages right, and erases
      CodeUri: ..
      Timeout: 60
      MemorySize: 512
      Environment:
        Variables:
          QUEUE_RECORDS: !Ref RecordsQueue
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/dead
            - Effect: Allow
              Action: [sqs:ChangeMessageVisibility]
              Resource: !GetAtt RecordsQueue.Arn
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource:
                - !Sub ${Bucket.Arn}/staging/*
                - !Sub ${Bucket.Arn}/files/*
            - Effect: Allow
              Action: [s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/catalog/*
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Deny
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              NotResource: !GetAtt RecordsQueue.Arn
      Events:
        Records:
          Type: SQS
          Properties:
            Queue: !GetAtt RecordsQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 4}
            FunctionResponseTypes: [ReportBatchItemFailures]

  Image:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Checks and publishes photos and resumes, reads their text, and files replies
      CodeUri: ..
      Timeout: 120
      MemorySize: !Ref MemoryMB
      Environment:
        Variables:
          QUEUE_FILES: !Ref FilesQueue
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [sqs:ChangeMessageVisibility]
              Resource: !GetAtt FilesQueue.Arn
            - Effect: Allow
              Action: [s3:GetObject, s3:DeleteObject]
              Resource:
                - !Sub ${Bucket.Arn}/staging/*
                - !Sub ${Bucket.Arn}/inbound/*
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/files/*
            - Effect: Allow
              Action: [s3:PutObject, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/brand/*
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Deny
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              NotResource: !GetAtt FilesQueue.Arn
      Events:
        Files:
          Type: SQS
          Properties:
            Queue: !GetAtt FilesQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 1
            ScalingConfig: {MaximumConcurrency: 10}
            FunctionResponseTypes: [ReportBatchItemFailures]

  Importer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    DependsOn: Staff
    Properties:
      Description: Imports and exports spreadsheets
      CodeUri: ..
      Timeout: 300
      MemorySize: !If [HasLittleMemory, !Ref MemoryMB, 1769]
      EphemeralStorage: {Size: 4096}
      Environment:
        Variables:
          QUEUE_IMPORTS: !Ref ImportsQueue
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [sqs:ChangeMessageVisibility]
              Resource: !GetAtt ImportsQueue.Arn
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/staging/*
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/files/*
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/imports/*
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/exports/*
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Deny
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              NotResource: !GetAtt ImportsQueue.Arn
      Events:
        Imports:
          Type: SQS
          Properties:
            Queue: !GetAtt ImportsQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 1
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]

  # In a small account this function replaces the three above, with the rights of all.
  Combined:
    Type: AWS::Serverless::Function
    Condition: IsSmall
    Metadata: {BuildMethod: makefile}
    DependsOn: Staff
    Properties:
      Description: Does the work of Bookkeeping, Image and Importer from one queue
      CodeUri: ..
      Timeout: 300
      MemorySize: !Ref MemoryMB
      EphemeralStorage: {Size: 4096}
      Environment:
        Variables:
          QUEUE_RECORDS: !Ref ImportsQueue
          QUEUE_FILES: !Ref ImportsQueue
          QUEUE_IMPORTS: !Ref ImportsQueue
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/dead
            - Effect: Allow
              Action: [sqs:ChangeMessageVisibility]
              Resource: !GetAtt ImportsQueue.Arn
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/*
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Deny
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              NotResource: !GetAtt ImportsQueue.Arn
      Events:
        Work:
          Type: SQS
          Properties:
            Queue: !GetAtt ImportsQueue.Arn
            BatchSize: 1
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]

  # The two functions that also run each minute, and so find whatever the stream or a queue has lost.

  Catalog:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    # It starts a migration if nobody else has, so every other function is updated before it.
    DependsOn: [Register, Applicants, Staff, Notify, Bookkeeping, Image, Importer]
    Properties:
      Tags: {UpdatedAfter: !If [IsSmall, !Ref Combined, none]} # since DependsOn takes no condition
      Description: Indexes changes for lists and for the text search
      CodeUri: ..
      Timeout: 55
      MemorySize: !If [HasLittleMemory, !Ref MemoryMB, 1769]
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Environment:
        Variables:
          INDEX_PAUSE: 2s # between a company's runs, whichever shards start them
      Policies:
        - Statement:
            # Only a migration scans.
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:Scan, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/due
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/catalog/*
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/files/*
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Deny
              Action: [dynamodb:GetRecords, dynamodb:GetShardIterator, dynamodb:DescribeStream]
              NotResource: !Sub ${Table.Arn}/stream/*
      Events:
        Markers:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: TRIM_HORIZON
            Enabled: !If [IsSmall, false, true]
            BatchSize: 2000
            MaximumBatchingWindowInSeconds: 2
            # Giving up on a record loses nothing: the scheduled run finds the pending change.
            MaximumRetryAttempts: 2
            FunctionResponseTypes: [ReportBatchItemFailures]
            FilterCriteria:
              Filters:
                - Pattern: '{"dynamodb": {"NewImage": {"type": {"S": ["marker"]}}}}'
        Sweep: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}

  Redrive:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Stores dead letters, replays them, and sweeps for lost effects
      CodeUri: ..
      Timeout: 55
      MemorySize: 512
      # The next minute's run is the retry.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Environment:
        Variables:
          QUEUE_DEAD: !If [IsSmall, !Ref DeadLetterQueue, '']
      Policies:
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage]
              Resource: !GetAtt DeadLetterQueue.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/due
            - Effect: Deny
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              NotResource: !GetAtt DeadLetterQueue.Arn
      Events:
        DeadLetter:
          Type: SQS
          Properties:
            Queue: !GetAtt DeadLetterQueue.Arn
            Enabled: !If [IsSmall, false, true]
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]
        Sweep: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}

  # What became of each mail: SES, to a topic, to a queue.

  MailConfiguration:
    Type: AWS::SES::ConfigurationSet
    Condition: UsesSes
    Properties:
      Name: !Sub ${AWS::StackName}-mail
  MailEventsDestination:
    Type: AWS::SES::ConfigurationSetEventDestination
    Condition: UsesSes
    DependsOn: MailEventsTopicPolicy
    Properties:
      ConfigurationSetName: !Ref MailConfiguration
      EventDestination:
        Enabled: true
        MatchingEventTypes: [delivery, bounce, complaint, reject]
        SnsDestination: {TopicARN: !Ref MailEventsTopic}
  # A reply goes to the bucket, and its notification the same way. The stack never replaces or activates a rule set.
  ReplyRule:
    Type: AWS::SES::ReceiptRule
    Condition: ReceivesMail
    DependsOn: [BucketPolicy, MailEventsTopicPolicy]
    Properties:
      RuleSetName: !Ref ReplyRuleSet
      Rule:
        Name: !Sub ${AWS::StackName}-replies
        Enabled: true
        ScanEnabled: true
        Recipients: [!Ref ReplyDomain]
        Actions:
          - S3Action: {BucketName: !Ref Bucket, ObjectKeyPrefix: inbound/, TopicArn: !Ref MailEventsTopic}
  MailEventsTopic:
    Type: AWS::SNS::Topic
  MailEventsTopicPolicy:
    Type: AWS::SNS::TopicPolicy
    Properties:
      Topics: [!Ref MailEventsTopic]
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
          - Effect: Allow
            Principal: {Service: ses.amazonaws.com}
            Action: [sns:Publish]
            Resource: !Ref MailEventsTopic
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
  MailEventsSubscription:
    Type: AWS::SNS::Subscription
    Properties:
      TopicArn: !Ref MailEventsTopic
      Protocol: sqs
      Endpoint: !If [IsSmall, !GetAtt MailQueue.Arn, !GetAtt MailEventsQueue.Arn]
      RawMessageDelivery: true
  MailEventsQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!If [IsSmall, !Ref MailQueue, !Ref MailEventsQueue]]
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
          - Effect: Allow
            Principal: {Service: sns.amazonaws.com}
            Action: [sqs:SendMessage]
            Resource: !If [IsSmall, !GetAtt MailQueue.Arn, !GetAtt MailEventsQueue.Arn]
            Condition: {ArnEquals: {aws:SourceArn: !Ref MailEventsTopic}}

  # Operations. Missing data, as on a new stack, fires no alarm. The two alarms whose metric must come each minute
  # notify the topic when it stops.

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
  AlarmTopic:
    Type: AWS::SNS::Topic
  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}
  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An effect became a dead letter. See docs/operations.md.
      Namespace: Jiwon
      MetricName: DeadLetters
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  OldestEffectAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An effect has waited 15 minutes, or the sweep is not running. See docs/operations.md.
      Namespace: Jiwon
      MetricName: OldestEffectAge
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 3
      DatapointsToAlarm: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 900
      TreatMissingData: missing
      InsufficientDataActions: [!Ref AlarmTopic]
      AlarmActions: [!Ref AlarmTopic]
  CatalogLagAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A change has waited 15 minutes to be indexed. Lists are right, but slower. See docs/operations.md.
      Namespace: Jiwon
      MetricName: CatalogLag
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 3
      DatapointsToAlarm: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 900
      TreatMissingData: missing
      InsufficientDataActions: [!Ref AlarmTopic]
      AlarmActions: [!Ref AlarmTopic]
  StreamLagAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The relay is a minute behind the table. See docs/operations.md.
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref Relay}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 60000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  ServerErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Requests are answered with 5xx. See docs/operations.md.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  DeadLetterQueueAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The dead-letter queue is not being read. See docs/operations.md.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 900
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region}
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "properties": {"title": "Requests", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            ["Jiwon", "Applicants", "Stack", "${AWS::StackName}"],
            ["Jiwon", "ServerErrors", "Stack", "${AWS::StackName}"],
            ["AWS/ApiGateway", "5XXError", "ApiName", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Effects", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            ["Jiwon", "EffectsDone", "Stack", "${AWS::StackName}"],
            ["Jiwon", "FailedAttempts", "Stack", "${AWS::StackName}"],
            ["Jiwon", "DeadLetters", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Oldest overdue effect, and oldest change not indexed (s)", "region": "${AWS::Region}", "stat": "Maximum", "period": 60, "metrics": [
            ["Jiwon", "OldestEffectAge", "Stack", "${AWS::StackName}"],
            ["Jiwon", "CatalogLag", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Stream lag (ms)", "region": "${AWS::Region}", "stat": "Maximum", "period": 60, "metrics": [
            ["AWS/Lambda", "IteratorAge", "FunctionName", "${Relay}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Waiting messages", "region": "${AWS::Region}", "stat": "Maximum", "period": 60, "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${MailQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${BulkMailQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${AlimTalkQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${BulkAlimTalkQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${WebhooksQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${RecordsQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${FilesQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${ImportsQueue.QueueName}"]]}}
        ]}

Outputs:
  Url:
    Description: Where the stack is served
    Value: !If [HasBaseUrl, !Ref BaseUrl, !Sub 'https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live']
  ApiId: {Description: For a custom domain's mapping, Value: !Ref Api}
  Table: {Value: !Ref Table}
  Bucket: {Value: !Ref Bucket}
  Logs: {Value: !Ref Logs}
  AlarmTopic: {Value: !Ref AlarmTopic}
